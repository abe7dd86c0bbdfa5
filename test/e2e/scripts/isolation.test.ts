import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { SEARCH, startItems, valueOf } from "./support.ts";

const api = await startItems();
const postern = await startPostern(api.files({ items: SEARCH }));
afterAll(() => Promise.all([postern.close(), api.close()]));

const client = await postern.connect("items");
const run = (code) => client.call("run_read_script", { code });

const LEFTOVERS = [
  "globalThis.kept = 1",
  "Object.prototype.kept = 1",
  "Object.freeze(Array.prototype); Object.preventExtensions(globalThis)",
  "call = all = JSON.parse = JSON.stringify = Promise.all = () => 'forged'",
  "__guest.reply = __guest.run = () => {}",
  "/(kept)/.test('kept'); Symbol.for('kept')",
  "globalThis.kept = 'x'.repeat(5_000_000)",
  "call('get_item', { id: 2 }).then(() => (globalThis.kept = 1))",
  "Promise.reject(new Error('kept'))",
  "try { base64.decode('!') } catch (error) { globalThis.kept = error }",
];
const ENDINGS = [
  "return 1",
  "return null",
  "return",
  "throw new Error('no')",
  "await new Promise(() => {})",
  "(function deeper() { deeper() })()",
  "}{",
];
const PROBE = `
  const [item] = await Promise.all([call("get_item", { id: 1 })]);
  const isOpen = Object.isExtensible(globalThis) && !Object.isFrozen(Array.prototype);
  return [item, "kept" in globalThis, isOpen, JSON.parse("[true,false,null]"), base64.encode("a")]`;
const CLEAN = [{ id: 1, title: "Item 1" }, false, true, [true, false, null], "YQ=="];

test("whatever scripts did and however they ended, one beside them and one after them start clean", async () => {
  const script = fc
    .tuple(fc.shuffledSubarray(LEFTOVERS, { minLength: 1, maxLength: 2 }), fc.constantFrom(...ENDINGS))
    .map((lines) => lines.flat().join(";\n"));
  const property = fc.asyncProperty(fc.array(script, { minLength: 1, maxLength: 5 }), async (scripts) => {
    const [beside] = await Promise.all([PROBE, ...scripts].map(run));
    const after = await Promise.all(scripts.map(() => run(PROBE)));
    for (const result of [beside, ...after]) expect(valueOf(result)).toEqual(CLEAN);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

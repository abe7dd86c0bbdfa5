import { afterAll, expect, test } from "vitest";
import { callMessage, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const read = {
  name: "read",
  description: "Reads.",
  input: { type: "object", properties: { who: { type: "string" } }, required: ["who"] },
  http: { url: `${upstream.url}/{{input.who}}` },
};
const postern = await startPostern({ "specs/api.json": { specVersion: 1, tools: [read] } });
afterAll(() => Promise.all([postern.close(), upstream.close()]));

test("clients that choose the same id each get their own answer, and one that hangs up ends only its own call", async () => {
  const held = new Map();
  upstream.answer = ({ url }) => new Promise((resolve) => held.set(url.slice(1), resolve));
  const ask = (who, init) =>
    postern.post("api", callMessage("read", { who }, 7), undefined, init).then((answer) => answer.json());

  const hangUp = new AbortController();
  const gone = ask("gone", { signal: hangUp.signal }).catch((error) => error.name);
  const [ada, bob] = [ask("ada"), ask("bob")];
  await expect.poll(() => held.size).toBe(3);
  hangUp.abort();
  expect(await gone).toBe("AbortError");
  await expect.poll(() => postern.logs.join(), { timeout: 10_000 }).toContain('"outcome":"cancelled"');

  for (const who of ["gone", "bob", "ada"]) held.get(who)({ json: who });
  expect(await ada).toMatchObject({ id: 7, result: { content: [{ text: '"ada"' }] } });
  expect(await bob).toMatchObject({ id: 7, result: { content: [{ text: '"bob"' }] } });
});

test("a hundred calls with one id, all under way at once, each get their own answer", async () => {
  const names = Array.from({ length: 100 }, (_, index) => `caller${index}`);
  const { promise: allArrived, resolve } = Promise.withResolvers();
  let arrived = 0;
  upstream.answer = ({ url }) => {
    if (++arrived === names.length) resolve();
    return allArrived.then(() => ({ json: url.slice(1) }));
  };
  const answers = names.map(async (who) =>
    (await postern.post("api", callMessage("read", { who }, 7))).json(),
  );
  expect((await Promise.all(answers)).map(({ result }) => JSON.parse(result.content[0].text))).toEqual(names);
});

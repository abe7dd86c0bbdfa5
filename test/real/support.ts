import { appendFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { project } from "../cli/support.ts";
import { connect, tokenIn } from "../support/clients.ts";

/** Does what a new user does: sets the secrets, runs `add` and `dev`, and connects a client. */
export async function addAndConnect(name, args, secrets) {
  const lines = Object.entries(secrets).map(([key, value]) => `${key}=${value}\n`);
  const folder = project({ ".dev.vars": lines.join(""), "postern.yaml": "rateLimit: off" });
  const added = await folder.json(["add", ...args, "--name", name, "--writes", "--try"]);
  expect(added.trial).toMatchObject({ outcome: "works" });
  appendFileSync(folder.path(`specs/${name}.yaml`), "  confirm: destructive\nlisting: full\n");

  const { url, key } = await folder.dev();
  const client = await connect(`${url}/${name}`, { key });
  onTestFinished(() => client.close());

  async function call(tool, input) {
    const result = await client.call(tool, input);
    if (result.isError) throw new Error(result.text);
    return result;
  }

  /** A write, confirmed if it is guarded. `meanwhile` runs between the preview and the confirmation. */
  async function write(tool, input, meanwhile = undefined) {
    const first = await client.call(tool, input);
    const confirmation = tokenIn(first);
    if (meanwhile) expect(first.text).toContain("confirmation: ");
    await meanwhile?.();
    if (confirmation) await call(tool, { ...input, confirmation });
    else if (first.isError) throw new Error(first.text);
  }

  /** The data of every part, following `more` until it stops. */
  async function parts(tool, input) {
    const { content, text } = await call(tool, input);
    const more = /^more: (\S+)$/m.exec(text)?.[1];
    return [content[0].text, ...(more ? await parts(tool, { ...input, more }) : [])];
  }

  const records = async (tool, input) => (await parts(tool, input)).flatMap((part) => JSON.parse(part));
  return { folder, added, write, parts, records };
}

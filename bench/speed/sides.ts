import assert from "node:assert/strict";
import { join } from "node:path";
import { build } from "esbuild";
import { type Answer, type Ask, textOf } from "../harness/client.ts";
import { buildWorker, OWNER_KEY, type ProjectFiles } from "../harness/project.ts";
import { type Packed, packWorker } from "../harness/workerd.ts";
import { API_TOKEN, recordOf } from "./api.ts";

export async function packPostern(project: ProjectFiles): Promise<Packed> {
  return packWorker({
    files: await buildWorker(project),
    vars: { POSTERN_KEY: OWNER_KEY, POSTERN_STORAGE_KEY: OWNER_KEY, API_TOKEN },
  });
}

/** One of the Workers in `workers/`. */
export async function packOther(name: "floor" | "stock", apiUrl: string, toolCount = 0): Promise<Packed> {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, `workers/${name}.js`)],
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    conditions: ["workerd", "worker"],
    external: ["cloudflare:*", "node:*"],
  });
  return packWorker({
    files: new Map(outputFiles.map(({ text }) => ["index.js", text])),
    vars: { API_URL: apiUrl, API_TOKEN, TOOL_COUNT: String(toolCount) },
    plain: true,
  });
}

/** Makes one request, and throws unless its answer is right. `turn` varies the request. */
export type Exchange = (ask: Ask, turn: number) => Promise<void>;

export const calling =
  (name: string, input: object, expected: RegExp): Exchange =>
  async (ask) =>
    assert.match(succeeded(await ask("tools/call", { name, arguments: input })), expected);

export const listing =
  (count: number): Exchange =>
  async (ask) =>
    assert.equal((await ask("tools/list")).result?.tools?.length, count);

const gettingRecord =
  (name: string, inputFor: (id: number) => object): Exchange =>
  async (ask, turn) => {
    const answer = await ask("tools/call", { name, arguments: inputFor(turn + 1) });
    assert.deepEqual(JSON.parse(succeeded(answer)), recordOf(turn + 1));
  };

export function succeeded(answer: Answer): string {
  assert.ok(answer.result && !answer.result.isError, textOf(answer));
  return textOf(answer);
}

export const GITHUB_TOOLS = 1234;
export const GITHUB_TOOL = "users_get-by-id";
const githubInput = (id: number) => ({ pathParameters: { account_id: id } });

/** Each side's way to make the same call: a GET with one integer in its path. */
export const CALLS = {
  other: gettingRecord("tool_9", (id) => ({ id })),
  petstore: gettingRecord("getPetById", (petId) => ({ pathParameters: { petId } })),
  github: gettingRecord(GITHUB_TOOL, githubInput),
  wrapped: gettingRecord("call_read_tool", (id) => ({ name: GITHUB_TOOL, arguments: githubInput(id) })),
  peer: gettingRecord("users-get-by-id", (id) => ({ account_id: id })),
};

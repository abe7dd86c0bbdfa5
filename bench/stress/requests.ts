import assert from "node:assert/strict";
import { text as readText } from "node:stream/consumers";
import { send } from "../harness/client.ts";
import { listen } from "../harness/listen.ts";
import { OWNER_KEY } from "../harness/project.ts";
import { call, inTime, type Trial, withRig, withSecret, wordTool } from "./rig.ts";

const MB = 1_000_000;

const callText = (input: string, id = "1", more = "") =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"take","arguments":${input}${more}}}`;
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
const many = (count: number, item: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => item(index)).join();

const REQUESTS: Record<string, [body: () => string, expected: RegExp, headers?: object]> = {
  // These two send nothing past the point of refusal, or the write could fail before the answer is read.
  "declared over the size limit": [() => callText("{}"), /too large/, { "content-length": 5 * MB }],
  "over the size limit, with no length": [
    () => " ".repeat(4 * 2 ** 20 + 1),
    /too large/,
    { "transfer-encoding": "chunked" },
  ],
  empty: [() => "", /not valid JSON/],
  "cut short": [() => callText("{}").slice(0, -2), /not valid JSON/],
  "only opening brackets": [() => "[".repeat(4 * MB), /nested/],
  "not a message": [() => "null", /JSON-RPC/],
  "nested arguments": [() => callText(`{"word":"a","list":${nested(MB)}}`), /nested/],
  "nested arguments around a long number": [
    () => callText(`{"word":12345678901234567890,"list":${nested(MB)}}`),
    /nested/,
  ],
  "nested arguments, as text": [() => callText(`{"word":"a","list":"${nested(MB)}"}`), /nested/],
  "nested metadata": [() => callText("{}", "1", `,"_meta":{"a":${nested(MB)}}`), /nested/],
  "a nested batch": [() => nested(MB), /nested/],
  "a million empty objects": [
    () => callText(`{"word":"a","list":[${many(1.3 * MB, () => "{}")}]}`),
    /too many values/,
  ],
  "many wrong items": [
    () => callText(`{"word":"a","list":[${many(99_000, () => "true")}]}`),
    /Invalid arguments/,
  ],
  "many unknown arguments": [
    () => callText(`{${many(99_000, (index) => `"k${index}":1`)}}`),
    /Invalid arguments/,
  ],
  "many long numbers": [
    () => callText(`{"word":"a","list":[${many(99_000, () => "12345678901234567890")}]}`),
    /2\^53/,
  ],
  "a number of a million digits": [() => callText(`{"word":${"9".repeat(MB)}}`), /Invalid arguments/],
  "a text that makes a pattern backtrack": [
    () => callText(`{"word":"a","code":"${"a".repeat(MB)}!"}`),
    /Invalid arguments/,
  ],
  "a long name": [() => callText("{}").replace("take", "x".repeat(MB)), /Unknown tool/],
  "a huge batch": [() => `[${many(10_000, (id) => callText("{}", String(id)))}]`, /batch/i],
  "a huge batch of nothing": [() => `[${many(40_000, () => "{}")}]`, /batch/],
  "a batch of listings": [
    () => `[${many(20, (id) => `{"jsonrpc":"2.0","id":${id},"method":"tools/list"}`)}]`,
    /batch/i,
  ],
  "a batch that repeats an id": [() => `[${many(2, () => callText("{}"))}]`, /same id/],
};

const MAX_REFUSAL_CHARS = 5000;
const QUICK_MS = { full: 3000, quick: 30_000 };

/** Each bad request is refused briefly, reaches no upstream, and leaves the next call unharmed. */
export const badRequests: Trial = async (size) => {
  let upstreamRequests = 0;
  const upstream = await listen((_request, response) => response.end(String(++upstreamRequests)));
  const properties = {
    word: { type: "string" },
    code: { type: "string", pattern: "^([a-z]+)*$" },
    list: { type: "array", items: { type: "integer" } },
  };
  const tool = wordTool(upstream.url, "take", {
    input: { type: "object", properties, required: ["word"] },
    http: { method: "POST", body: { code: "{{input.code}}", list: "{{input.list}}" } },
  });

  return withRig({ "specs/api.json": { ...withSecret(upstream.url), tools: [tool] } }, async (rig) => {
    let slowest = { name: "", ms: 0 };
    for (const [index, [name, [bodyOf, expected, headers]]] of Object.entries(REQUESTS).entries()) {
      const body = bodyOf();
      const startedAt = performance.now();
      const sent = send(
        `${rig.url}/api/mcp`,
        { authorization: `Bearer ${OWNER_KEY}`, connection: "close", ...headers },
        body,
      );
      const text = await inTime(`A request (${name})`, sent.then(readText), QUICK_MS[size]);
      const ms = Math.round(performance.now() - startedAt);
      if (ms > slowest.ms) slowest = { name, ms };
      assert.ok(
        expected.test(text) && text.length < MAX_REFUSAL_CHARS,
        `A request (${name}) gave: ${text.slice(0, 300)}`,
      );
      assert.equal(
        (await call(rig.ask, "take", { word: "a" })).text,
        String(index + 1),
        `After a request (${name})`,
      );
    }
    return `${Object.keys(REQUESTS).length} refused; the slowest (${slowest.name}) took ${slowest.ms} ms`;
  }).finally(upstream.close);
};

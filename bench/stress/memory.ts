import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { text as readText } from "node:stream/consumers";
import { send } from "../harness/client.ts";
import { listen } from "../harness/listen.ts";
import { OWNER_KEY } from "../harness/project.ts";
import { call, inTime, SECRET, type Trial, withRig, withSecret, wordTool } from "./rig.ts";

const MIB = 1024 * 1024;
const BUSY = /busy with other large/;

const listOf = (item: string, bytes: number) =>
  Buffer.from(`[${Array(Math.floor(bytes / (Buffer.byteLength(item) + 1)) - 1).fill(item)}]`);

/** Each takes several times its size once it is decoded and parsed. */
const bodiesOf = (bytes: number): Record<string, Buffer> => ({
  records: listOf('{"id":12345,"name":"Zoë — a name","tags":["a","b"]}', bytes),
  empties: listOf("{}", 1_400_000),
  ids: listOf("9223372036854775807", bytes),
  echoes: listOf(JSON.stringify(SECRET), bytes),
  image: Buffer.alloc(bytes, 1),
});

/** Many large responses, or requests, at once: some are refused, and the isolate lives. */
export const manyLargeBodies: Trial = async (size) => {
  const atOnce = size === "full" ? 100 : 12;
  const bodies = bodiesOf(8 * MIB);
  const others = { dense: listOf("{}", 8 * MIB), a: Buffer.from("{}") };
  const upstream = await listen(async (request, response) => {
    const [, , word = ""] = request.url?.split("/") ?? [];
    const body = ({ ...bodies, ...others } as typeof bodies)[word] ?? others.a;
    response.setHeader("content-type", word === "image" ? "image/png" : "application/json");
    // Holding back the end keeps them all in the isolate together.
    response.write(body.subarray(0, -1));
    await sleep(300);
    response.end(body.subarray(-1));
  });
  const http = { maxResponseBytes: 8 * MIB, timeoutMs: 120_000 };
  const tools = [
    wordTool(upstream.url, "whole", { http }),
    wordTool(upstream.url, "selecting", { http, output: { redact: ["name"], select: "[:3]" } }),
  ];

  return withRig({ "specs/api.json": { ...withSecret(upstream.url), tools } }, async (rig) => {
    const outcomes: string[] = [];
    const burst = async (what: string, one: () => Promise<{ isError: boolean; text: string }>) => {
      const results = await Promise.all(Array.from({ length: atOnce }, one));
      for (const { isError, text } of results)
        assert.ok(!isError || BUSY.test(text), `${what}: ${text.slice(0, 300)}`);
      const served = results.filter(({ isError }) => !isError).length;
      assert.equal((await one()).isError, false, `${what}: one alone was refused.`);
      outcomes.push(`${what} ${served}`);
    };

    for (const word of size === "full" ? Object.keys(bodies) : ["records", "image"]) {
      await burst(word, () => call(rig.ask, word === "image" ? "whole" : "selecting", { word }));
    }
    assert.match((await call(rig.ask, "whole", { word: "dense" })).text, /too large: over \d+ JSON values/);
    const params = { name: "whole", arguments: { word: "a" }, _meta: { padding: "x".repeat(3.9 * MIB) } };
    const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
    await burst("requests", async () => {
      const sent = send(`${rig.url}/api/mcp`, { authorization: `Bearer ${OWNER_KEY}` }, request);
      const text = await inTime("A large request", sent.then(readText));
      return { isError: !text.includes('"text":"{}"'), text };
    });
    return `served of ${atOnce} at once: ${outcomes.join(", ")}; the rest were refused`;
  }).finally(upstream.close);
};

import assert from "node:assert/strict";
import type { IncomingMessage, ServerResponse } from "node:http";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { httpClient, sseClient } from "../harness/client.ts";
import { listen } from "../harness/listen.ts";
import { OWNER_KEY } from "../harness/project.ts";
import { call, SECRET, type Trial, withRig, withSecret, wordTool } from "./rig.ts";

type Misbehave = (response: ServerResponse, request: IncomingMessage) => unknown;

const JSON_TYPE = { "content-type": "application/json" };
const IMPATIENT_MS = 300;

function forever(response: ServerResponse, chunk: string, pauseMs: number): void {
  if (!response.destroyed)
    response.write(chunk, () => setTimeout(forever, pauseMs, response, chunk, pauseMs));
}

const sending =
  (body: string | Buffer, headers = {}, status = 200): Misbehave =>
  (response) =>
    response.writeHead(status, { ...JSON_TYPE, ...headers }).end(body);

/** For what Node's server would not send. */
const raw =
  (text: string): Misbehave =>
  ({ socket }) =>
    socket?.end(text);

function faultsOf(bombBytes: number): Record<string, [Misbehave, expected: RegExp, tool?: string]> {
  const zeros = Buffer.alloc(bombBytes, "0");
  const brotli = brotliCompressSync(zeros, { params: { [constants.BROTLI_PARAM_QUALITY]: 4 } });
  const head = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n";
  const broke = /broke off or was corrupt/;
  return {
    hangs: [() => {}, /timed out/, "impatient"],
    "hangs after its headers": [(response) => response.flushHeaders(), /timed out/, "impatient"],
    drips: [(response) => forever(response, " ", 50), /timed out/, "impatient"],
    resets: [({ socket }) => socket?.resetAndDestroy(), /unreachable/],
    "resets mid-body": [
      (response) => response.write('{"a":', () => setTimeout(() => response.destroy(), 50)),
      broke,
    ],
    "never ends": [(response) => forever(response, "0".repeat(65_536), 0), /too large/],
    "sends a gzip bomb": [sending(gzipSync(zeros), { "content-encoding": "gzip" }), /too large/],
    "sends a brotli bomb": [sending(brotli, { "content-encoding": "br" }), /too large/],
    "sends a bomb as its error": [
      sending(gzipSync(zeros), { "content-encoding": "gzip" }, 400),
      /answered 400/,
    ],
    "claims gzip": [sending("{}", { "content-encoding": "gzip" }), broke],
    "claims JSON": [sending("<html>"), /not JSON/, "selecting"],
    "claims more than it sends": [raw(`${head}content-length: 500\r\n\r\n{}`), broke],
    "claims less than it sends": [
      raw(`${head}content-length: 3\r\nconnection: close\r\n\r\n{"a":1}`),
      /not JSON/,
      "selecting",
    ],
    "claims a terabyte": [raw(`${head}content-length: 1000000000000\r\n\r\n{}`), /too large/],
    "speaks no HTTP": [raw("SSH-2.0\r\n\r\n"), /unreachable/],
    "nests without end": [
      sending("[".repeat(400_000) + "]".repeat(400_000)),
      /nested too deeply|shape/,
      "selecting",
    ],
    "echoes the credential in broken JSON": [
      sending(`["${SECRET}${'\\"'.repeat(400_000)}`),
      /not JSON/,
      "selecting",
    ],
    "redirects in a loop": [
      (response, { url }) => response.writeHead(302, { location: url }).end(),
      /redirect/,
    ],
    "echoes the credential in an error": [
      sending(JSON.stringify({ message: SECRET }), {}, 401),
      /\[redacted\]/,
    ],
    "echoes the credential in a redirect": [
      sending("", { location: `https://127.0.0.1:1/?key=${encodeURIComponent(SECRET)}` }, 302),
      /\[redacted\]/,
    ],
    "echoes the credential in an image": [sending(SECRET, { "content-type": "image/png" }), /withheld/],
  };
}

/** Each bad upstream gives a clear tool error in time, is let go of, and leaves the next call unharmed. */
export const badUpstreams: Trial = async (size) => {
  const faults = faultsOf(size === "full" ? 500_000_000 : 20_000_000);
  const open = new Set<ServerResponse>();
  const upstream = await listen((request, response) => {
    open.add(response.on("close", () => open.delete(response)));
    const [misbehave = sending('{"ok":true}')] =
      faults[decodeURIComponent(request.url?.split("/")[2] ?? "")] ?? [];
    misbehave(response, request);
  });
  const tools = [
    wordTool(upstream.url, "plain", { http: { followRedirects: 5 } }),
    wordTool(upstream.url, "impatient", { http: { timeoutMs: IMPATIENT_MS } }),
    wordTool(upstream.url, "selecting", { output: { select: "@" } }),
  ];

  return withRig({ "specs/api.json": { ...withSecret(upstream.url), tools } }, async (rig) => {
    const others = async () => [
      httpClient(`${rig.url}/api/mcp`, OWNER_KEY, "2026"),
      await sseClient(`${rig.url}/api/sse`, OWNER_KEY),
    ];
    const clients = [rig.ask, ...(size === "full" ? await others() : [])];
    let slowestMs = 0;
    for (const ask of clients) {
      for (const [word, [, expected, tool = "plain"]] of Object.entries(faults)) {
        const startedAt = performance.now();
        const { isError, text } = await call(ask, tool, { word });
        slowestMs = Math.max(slowestMs, performance.now() - startedAt);
        assert.ok(
          isError && expected.test(text) && !/stress.{1,3}Secret/.test(text),
          `An API that ${word} gave: ${text.slice(0, 300)}`,
        );
        assert.equal(
          (await call(ask, "plain", { word: "behaves" })).text,
          '{"ok":true}',
          `After an API that ${word}`,
        );
      }
    }
    assert.deepEqual(
      [...open].map(({ req }) => req.url),
      [],
      "These upstream requests were left open.",
    );
    return `${Object.keys(faults).length} faults over ${clients.length} transports; the slowest took ${Math.round(slowestMs)} ms`;
  }).finally(upstream.close);
};

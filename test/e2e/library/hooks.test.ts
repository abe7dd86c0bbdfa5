import { createHmac } from "node:crypto";
import { afterAll, beforeEach, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const SECRET = "sk_live_Zx81LkqPwe77MnbVcx12";
const [api, other] = await Promise.all([startUpstream(), startUpstream()]);

const ENTRY = `
import { createPostern } from "postern";
import catalog from "./catalog.js";

const events = [];
const postern = createPostern({
  catalog,
  fetch: (url, init) => fetch(url, { ...init, headers: { ...init.headers, "x-through": "own fetch" } }),
  onEvent(event) {
    events.push(event);
    if (event.caller === "noisy") throw new Error("The listener failed.");
  },
  hooks: {
    beforeCall({ input, env }) {
      if (input.note === "crash") throw new Error(env.API_KEY);
      if (input.note === "refuse") return "Not on Fridays.";
      input.note = "changed by the hook";
    },
    async signRequest(request, { env, input }) {
      if (input.note === "unsigned") throw new Error(env.API_KEY);
      const bytes = (text) => new TextEncoder().encode(text);
      const key = await crypto.subtle.importKey("raw", bytes("k"), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
      const signed = request.method + " " + new URL(request.url).pathname + " " + (await request.text());
      return { "X-Signature": new Uint8Array(await crypto.subtle.sign("HMAC", key, bytes(signed))).toHex() };
    },
    afterCall(value, { input, env, isPreview }) {
      if (input.note === "late crash") throw new Error(env.API_KEY);
      if (input.note === "leak") return { key: env.API_KEY };
      if (value.email) value.email = isPreview ? "hidden in a preview" : "hidden";
    },
  },
});
export const { Confirmation, Limiter, SseRunner, SseSession } = postern;
export default {
  async fetch(request, env, ctx) {
    const { pathname } = new URL(request.url);
    if (pathname === "/events") return Response.json(events.splice(0));
    if (pathname !== "/own") return postern.fetch(request, env, ctx);
    const { tool, input } = await request.json();
    const outcome = await postern.invoke({ request, env, ctx }, "a", tool, input);
    return Response.json(outcome.ok ? { value: outcome.value } : { kind: outcome.kind, status: outcome.status });
  },
};`;

const input = { type: "object", properties: { note: { type: "string" } } };
const headers = { "X-Key": "{{secrets.API_KEY}}" };
const write = { method: "POST", url: `${api.url}/notes`, headers, body: { note: "{{input.note}}" } };
const read = { url: `${api.url}/notes`, headers, followRedirects: 2 };
const postern = await startPostern(
  {
    "specs/a.json": {
      specVersion: 1,
      secrets: [{ name: "API_KEY", hosts: [api.host, other.host] }],
      tools: [
        { name: "read", input, http: read },
        { name: "write", input, http: write },
        { name: "once", input, http: write, rateLimit: { perDay: 1 } },
        { name: "guarded", input, http: write, confirm: { preview: { http: read } } },
      ],
    },
    "postern.yaml": {
      keys: [keyEntry("noisy", { servers: ["a"] }), keyEntry("reader", { servers: ["a"], readOnly: true })],
    },
  },
  { entry: ENTRY, vars: { API_KEY: SECRET } },
);
const client = await postern.connect("a");
afterAll(() => Promise.all([postern, api, other].map((each) => each.close())));

const takeEvents = async () => (await fetch(`${postern.url}/events`)).json();
beforeEach(async () => {
  api.requests.length = 0;
  api.answer = () => ({ json: { id: 1 } });
  await takeEvents();
});

test("beforeCall refuses a call before it spends anything, and cannot change its arguments", async () => {
  expect((await client.call("once", { note: "refuse" })).text).toBe(
    "Not on Fridays.\nThe request was not sent, so nothing was changed.",
  );
  expect(await client.call("once", { note: "mine" })).toMatchObject({ isError: false });
  expect(api.requests).toMatchObject([{ body: `{"note":"mine"}`, headers: { "x-through": "own fetch" } }]);
});

test.each([
  ["crash", "was not sent"],
  ["unsigned", "was not sent"],
  ["late crash", "did happen"],
])("a hook that throws (%s) shows nothing of it, and the write %s", async (note, effect) => {
  const { text } = await client.call("write", { note });
  expect(text).toMatch(new RegExp(`^Internal error.*\\n.*${effect}`));
  const events = await takeEvents();
  expect(events).toMatchObject([{ event: "fault" }, { event: "call", outcome: "fault" }]);
  expect(JSON.stringify([text, events])).not.toContain(SECRET);
});

test("signRequest sees the whole request, and its signature is redacted", async () => {
  api.answer = (request) => ({ json: { echo: request.headers["x-signature"] } });
  const { content } = await client.call("write", { note: "hi" });
  const signature = createHmac("sha256", "k").update(`POST /notes {"note":"hi"}`).digest("hex");
  expect(api.requests[0].headers["x-signature"]).toBe(signature);
  expect(content[0].text).toBe(`{"echo":"[redacted]"}`);
});

test("a redirect is signed anew within the origin, and not at all beyond it", async () => {
  api.answer = ({ path }) => ({
    status: 302,
    headers: { location: path === "/notes" ? "/moved" : other.url },
  });
  await client.call("read");
  const signatures = [...api.requests, ...other.requests].map((request) => request.headers["x-signature"]);
  const of = (path) => createHmac("sha256", "k").update(`GET ${path} `).digest("hex");
  expect(signatures).toEqual([of("/notes"), of("/moved"), undefined]);
});

test("afterCall changes results and previews, and cannot show a credential", async () => {
  api.answer = () => ({ body: `{"id": 12345678901234567890, "email": "ada@example.com"}` });
  expect((await client.call("read")).text).toBe(`{"id":12345678901234567890,"email":"hidden"}`);
  const asked = await client.call("guarded");
  expect([asked.text, tokenIn(asked)]).toEqual([
    expect.stringContaining("hidden in a preview"),
    expect.any(String),
  ]);
  expect((await client.call("read", { note: "leak" })).content[0].text).toBe(`{"key":"[redacted]"}`);
});

test.each(["2026", "2025", "sse"])(
  "onEvent takes the log's place, and its failure is not the call's: %s",
  async (via) => {
    const noisy = await postern.connect("a", { via, key: keyOf("noisy") });
    expect((await noisy.call("read")).text).toBe(`{"id":1}`);
    expect(await takeEvents()).toMatchObject([{ event: "call", tool: "read", caller: "noisy", status: 200 }]);
    expect(postern.logs.join()).not.toContain(`"call"`);
  },
);

test("invoke gives an operator's code the whole value or a typed error, under the caller's rules", async () => {
  const invoke = async (key, tool) => {
    const init = { method: "POST", headers: { "x-api-key": key }, body: JSON.stringify({ tool }) };
    return (await fetch(`${postern.url}/own`, init)).json();
  };
  const long = { text: "x".repeat(50_000) };
  api.answer = () => ({ json: long });
  expect(await invoke(keyOf("reader"), "read")).toEqual({ value: long });
  expect(await invoke(keyOf("reader"), "write")).toEqual({ kind: "unknown_tool" });
  expect(await invoke(keyOf("stranger"), "read")).toEqual({ kind: "refused" });
  api.answer = () => ({ status: 404 });
  expect(await invoke(keyOf("reader"), "read")).toEqual({ kind: "upstream_error", status: 404 });
});

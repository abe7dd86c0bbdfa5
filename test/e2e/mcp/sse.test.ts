import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { callMessage, OWNER_KEY, sha256, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const keyOf = (name) => `postern_${name}_0123456789abcdef0123456789abcdef`;
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });
const IMAGE = Buffer.alloc(3_750_000, "image");

const waiting = [];
const upstream = await startUpstream(({ path, body }, response) => {
  if (path === "/slow") return void waiting.push(response);
  if (path === "/image") return { headers: { "content-type": "image/png" }, body: IMAGE };
  return { body: body || "done" };
});

const tool = (name, path, http = {}, rest = {}) => ({
  name,
  description: name,
  http: { url: upstream.url + path, ...http },
  ...rest,
});
const spec = {
  specVersion: 1,
  tools: [
    tool("read", "/read"),
    tool("tenant", "/tenant", { headers: { "X-Tenant": "{{request.headers.x-tenant}}" } }),
    tool("wait", "/slow", { timeoutMs: 120_000 }),
    tool("image", "/image", { maxResponseBytes: IMAGE.length }),
    tool("erase", "/erase", { method: "DELETE" }, { confirm: true }),
    tool(
      "count",
      "/count",
      { method: "POST", body: { n: "{{input.n}}" } },
      { input: { type: "object", properties: { n: { type: "integer" } } } },
    ),
  ],
};
const keys = ["other", "revoked"].map((name) => ({ name, sha256: sha256(keyOf(name)), servers: ["*"] }));
const files = {
  "specs/api.json": spec,
  "specs/second.json": spec,
  "postern.yaml": { rateLimit: "off", keys },
};

const postern = await startPostern(files, { extra: { unsafeInspectDurableObjects: true } });
const strict = await startPostern(files, {
  vars: { POSTERN_SSE_IDLE_SECONDS: "2", POSTERN_SSE_MAX_SESSIONS: "2" },
});
afterAll(() => Promise.all([postern.close(), strict.close(), upstream.close()]));
beforeEach(() => {
  upstream.requests.length = 0;
  waiting.length = 0;
});

const bearer = (key) => ({ authorization: `Bearer ${key}` });

/** A stream as it is on the wire. */
async function open({ url } = postern, key = OWNER_KEY) {
  const [response] = await once(get(`${url}/api/sse`, { headers: bearer(key), agent: false }), "response");
  const lines = [];
  const reader = createInterface(response).on("line", (line) => lines.push(line));
  reader.on("error", () => {});
  const closed = new Promise((resolve) => response.on("close", resolve));
  if (response.statusCode !== 200) return { response, lines, closed };

  await eventually(() => expect(lines.length).toBeGreaterThan(1));
  const endpoint = new URL(lines[1].slice("data: ".length), url);
  const messages = () =>
    lines.filter((line) => line.startsWith("data: {")).map((line) => JSON.parse(line.slice(6)));
  const find = (isWanted) => vi.waitUntil(() => messages().find(isWanted), { timeout: 30_000, interval: 25 });
  const post = (body, headers = {}, to = endpoint) =>
    fetch(to, {
      method: "POST",
      headers: { "content-type": "application/json", ...bearer(key), ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  const answerTo = (wanted) => find(({ id }) => id === wanted);
  const id = endpoint.searchParams.get("sessionId");
  return { response, lines, closed, endpoint, id, messages, find, post, answerTo };
}

const PING = { jsonrpc: "2.0", id: "ping", method: "ping" };
const cancel = (requestId) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });

async function openWithUser() {
  const session = await open();
  const params = {
    protocolVersion: "2024-11-05",
    capabilities: { elicitation: {} },
    clientInfo: { name: "test", version: "1" },
  };
  await session.post({ jsonrpc: "2.0", id: 0, method: "initialize", params });
  await session.answerTo(0);
  return session;
}
const questionOn = (session) => session.find(({ method }) => method === "elicitation/create");

describe("a session", () => {
  test("starts with its endpoint, takes a POST with 202 and answers on the stream", async () => {
    const session = await open();
    expect(session.response.headers["content-type"]).toBe("text/event-stream");
    expect(session.lines.slice(0, 2)).toEqual(["event: endpoint", `data: /api/sse?sessionId=${session.id}`]);
    expect((await session.post(callMessage("read"))).status).toBe(202);
    expect((await session.answerTo(1)).result.content).toEqual([{ type: "text", text: "done" }]);
  });

  test("speaks the revision that the client asks for", async () => {
    expect((await (await openWithUser()).answerTo(0)).result.protocolVersion).toBe("2024-11-05");
  });

  test("reads each call's headers from its own POST", async () => {
    const session = await open();
    for (const tenant of ["tenant-one", "tenant-two"]) {
      await session.post(callMessage("tenant", {}, tenant), { "x-tenant": tenant });
      await session.answerTo(tenant);
    }
    expect(upstream.requests.map(({ headers }) => headers["x-tenant"])).toEqual(["tenant-one", "tenant-two"]);
  });

  test("rounds no number", async () => {
    const session = await open();
    await session.post(JSON.stringify(callMessage("count", { n: 0 })).replace(":0", ":9007199254740993"));
    expect((await session.answerTo(1)).result.isError).toBe(true);
    expect(upstream.requests).toEqual([]);
  });

  test("carries the largest result whole", async () => {
    const { content } = await (await postern.connect("api", { via: "sse" })).call("image");
    expect(sha256(content[0].data)).toBe(sha256(IMAGE.toString("base64")));
  });

  test("answers others while one request runs, and refuses its id meanwhile", async () => {
    const session = await open();
    await session.post(callMessage("wait"));
    expect((await session.post(callMessage("read"))).status).toBe(400);
    await session.post(callMessage("read", {}, "1"));
    await session.answerTo("1");
    await eventually(() => expect(waiting).toHaveLength(1));
    waiting[0].end("late");
    expect((await session.answerTo(1)).result.content[0].text).toBe("late");
  });

  test("withdraws the question of a cancelled call, and a late yes does nothing", async () => {
    const session = await openWithUser();
    await session.post(callMessage("erase"));
    const { id } = await questionOn(session);
    await session.post(cancel(1));
    const withdrawal = await session.find(({ method }) => method === "notifications/cancelled");
    expect(withdrawal.params.requestId).toBe(id);
    await session.post({ jsonrpc: "2.0", id, result: { action: "accept", content: { confirm: true } } });
    await session.post(PING);
    await session.answerTo("ping");
    expect(session.messages().map(({ id }) => id)).not.toContain(1);
    expect(upstream.requests).toEqual([]);
  });

  test("does nothing when the client answers a question with an error", async () => {
    const session = await openWithUser();
    await session.post(callMessage("erase"));
    const { id } = await questionOn(session);
    await session.post({ jsonrpc: "2.0", id, error: { code: -32603, message: "no screen" } });
    expect((await session.answerTo(1)).result.isError).toBe(true);
    expect(upstream.requests).toEqual([]);
  });
});

describe("a POST", () => {
  test.each([
    { given: "no key", headers: { authorization: "" }, want: 401 },
    { given: "another caller's key", headers: bearer(keyOf("other")), want: 404 },
    { given: "another server", path: (id) => `/second/sse?sessionId=${id}`, want: 404 },
    { given: "an unknown session", path: () => `/api/sse?sessionId=${"0".repeat(32)}`, want: 404 },
    { given: "a malformed session id", path: () => "/api/sse?sessionId=x", want: 404 },
    { given: "no session id", path: () => "/api/sse", want: 405 },
    { given: "a foreign origin", headers: { origin: "https://other.example" }, want: 403 },
    { given: "another media type", headers: { "content-type": "text/plain" }, want: 415 },
    { given: "broken JSON", body: "{", want: 400 },
    { given: "no JSON-RPC", body: { id: 1 }, want: 400 },
    { given: "a batch", body: [callMessage("read")], want: 400 },
    { given: "a cancellation of nothing", body: cancel(9), want: 202 },
    { given: "a reply to nothing", body: { jsonrpc: "2.0", id: 9, result: {} }, want: 202 },
  ])(
    "with $given gets $want, and the stream goes on",
    async ({ body = callMessage("read"), headers, path, want }) => {
      const session = await open();
      const response = await session.post(body, headers, path && postern.url + path(session.id));
      expect(response.status).toBe(want);
      await session.post(PING);
      await session.answerTo("ping");
      expect(session.messages()).toHaveLength(1);
      expect(upstream.requests).toEqual([]);
    },
  );

  test("is refused once 256 requests are running", async () => {
    const session = await open();
    const posts = Array.from({ length: 257 }, (_, id) => session.post(callMessage("wait", {}, id)));
    const statuses = (await Promise.all(posts)).map(({ status }) => status);
    expect(statuses.filter((status) => status !== 202)).toEqual([429]);
    await eventually(() => expect(waiting).toHaveLength(256));
    postern.logs.length = 0;
    session.response.destroy();
    // Evicting blocks this thread, so it would deadlock with a runtime that still has all these lines to write.
    const cancelled = () => postern.logs.filter((line) => line.includes('"outcome":"cancelled"'));
    await eventually(() => expect(cancelled().length).toBeGreaterThanOrEqual(256));
  });
});

describe.each(["hibernate", "close"])(
  "when the object is evicted and its socket is told to %s",
  (webSockets) => {
    test("the session goes on, and still knows that it can ask the user", async () => {
      const session = await openWithUser();
      await postern.evict("SseSession", session.id, { webSockets });
      expect((await session.post(callMessage("erase"))).status).toBe(202);
      const { id } = await questionOn(session);
      await session.post({ jsonrpc: "2.0", id, result: { action: "accept", content: { confirm: true } } });
      expect((await session.answerTo(1)).result.content[0].text).toBe("done");
    });
  },
);

describe("when the object restarts in the middle of a call", () => {
  /** The runtime evicts only an idle object, so the built class gets a method that resets it. */
  async function startResettable() {
    const wrapper = await readFile(new URL("sse-resettable.js", import.meta.url), "utf8");
    return startPostern(files, { wrapper });
  }

  test("the call is aborted and reported, and the session goes on", async ({ onTestFinished }) => {
    const resettable = await startResettable();
    onTestFinished(() => resettable.close());
    const session = await open(resettable);
    await session.post(callMessage("wait"));
    await eventually(() => expect(waiting).toHaveLength(1));
    const hungUp = once(waiting[0], "close");

    const sessions = await resettable.miniflare.getDurableObjectNamespace("SESSIONS");
    await sessions
      .getByName(session.id)
      .reset()
      .catch(() => {});
    expect((await session.answerTo(1)).error.message).toContain("may have happened");
    await hungUp;
    await session.post(callMessage("read", {}, 2));
    expect((await session.answerTo(2)).result.content[0].text).toBe("done");
  });
});

describe("a stream", () => {
  test("that its client closes leaves no session and no storage", async () => {
    const session = await openWithUser();
    const storage = await postern.miniflare.unsafeGetDurableObjectStorage("postern", "SseSession", {
      name: session.id,
    });
    const tables = () => storage.exec("SELECT name FROM sqlite_master WHERE name = '_cf_KV'");
    expect(await tables()).toHaveLength(1);
    session.response.destroy();
    await eventually(async () => expect((await session.post(PING)).status).toBe(404));
    await eventually(async () => expect(await tables()).toEqual([]));
  });

  test("that is not read is closed", async () => {
    const session = await open();
    session.response.pause();
    let id = 0;
    await eventually(async () =>
      expect((await session.post(callMessage("image", {}, id++))).status).toBe(404),
    );
    session.response.resume();
    await session.closed;
  });

  test("that is read late still delivers three of the largest results", async () => {
    const session = await open();
    session.response.pause();
    for (const id of [1, 2, 3]) await session.post(callMessage("image", {}, id));
    await setTimeout(1500);
    session.response.resume();
    await eventually(() =>
      expect(session.lines.filter(({ length }) => length > IMAGE.length)).toHaveLength(3),
    );
  });

  test("gets keep-alives, and is closed when idle but not while a call runs", async () => {
    const [busy, idle] = [await open(strict), await open(strict)];
    await busy.post(callMessage("wait"));
    await idle.post(PING);
    await idle.closed;
    expect(idle.lines).toContain(": keep-alive");
    waiting[0].end("late");
    expect((await busy.answerTo(1)).result.content[0].text).toBe("late");
    await busy.closed;
  });

  test("over the caller's cap is refused, until another dies", async () => {
    const key = keyOf("other");
    const held = [await open(strict, key), await open(strict, key)];
    for (const session of held) await session.post(callMessage("wait"));
    expect((await open(strict, key)).response.statusCode).toBe(429);
    expect((await open(strict)).response.statusCode).toBe(200);
    held[0].response.destroy();
    await eventually(async () => expect((await open(strict, key)).response.statusCode).toBe(200));
  });

  test("that a local rebuild ended leaves its slot free", async ({ onTestFinished }) => {
    const stateDir = await mkdtemp(join(tmpdir(), "postern-"));
    onTestFinished(() => rm(stateDir, { recursive: true }));
    const statuses = [];
    for (const _run of ["before", "after"]) {
      const worker = await startPostern(files, { stateDir, vars: { POSTERN_SSE_MAX_SESSIONS: "1" } });
      statuses.push((await open(worker)).response.statusCode, (await open(worker)).response.statusCode);
      await worker.close();
    }
    expect(statuses).toEqual([200, 429, 200, 429]);
  });

  test("of a revoked key takes no more calls and is closed, with a word for the call that it cuts off", async () => {
    const key = keyOf("revoked");
    const session = await open(strict, key);
    await session.post(callMessage("wait"));
    await fetch(`${strict.url}/admin/keys/${sha256(key)}/revoke`, {
      method: "POST",
      headers: bearer(OWNER_KEY),
    });
    expect((await session.post(PING)).status).toBe(401);
    await session.closed;
    expect((await session.answerTo(1)).error.message).toContain("may have happened");
  });
});

import { once } from "node:events";
import { afterAll, describe, expect, test } from "vitest";
import { callMessage, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const tools = [{ name: "read", description: "Reads.", http: { url: upstream.url, timeoutMs: 50_000 } }];
const postern = await startPostern({ "specs/api.json": { specVersion: 1, tools } });
afterAll(() => Promise.all([postern.close(), upstream.close()]));

describe.each(["2026", "2025", "sse"])("over %s", (via) => {
  test("a call that waits on its API sends heartbeats, and then its answer", async () => {
    const { promise: heard, resolve } = Promise.withResolvers();
    upstream.answer = () => heard.then(() => ({ json: "done" }));
    const reports = [];
    const onprogress = (report) => reports.push(report) === 2 && resolve();
    const result = await (await postern.connect("api", { via })).call("read", {}, { onprogress });
    expect(result).toMatchObject({ isError: false, text: '"done"' });
    expect(reports.slice(0, 2)).toMatchObject(
      [1, 2].map((progress) => ({ progress, message: "Still working." })),
    );
  });

  test("hanging up after a heartbeat cancels the read", async () => {
    const { promise: aborted, resolve } = Promise.withResolvers();
    upstream.answer = (_request, response) => resolve(once(response, "close"));
    const client = await postern.connect("api", { via });
    const cancelled = () => postern.logs.filter((line) => line.includes('"outcome":"cancelled"')).length;
    const before = cancelled();
    await expect(client.call("read", {}, { onprogress: () => client.close() })).rejects.toThrow(
      /closed|abort/i,
    );
    await aborted;
    await expect.poll(cancelled, { timeout: 10_000 }).toBe(before + 1);
  });
});

test("a call that is answered at once is plain JSON, even with a progress token", async () => {
  const message = callMessage("no_such_tool");
  const response = await postern.post("api", {
    ...message,
    params: { ...message.params, _meta: { progressToken: 0 } },
  });
  expect(response.headers.get("content-type")).toBe("application/json");
  expect(await response.json()).toMatchObject({ error: { code: -32602 } });
});

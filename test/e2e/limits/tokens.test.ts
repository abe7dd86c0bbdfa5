import { afterAll, expect, test } from "vitest";
import { loggedCalls } from "../../support/activity.ts";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

// Each answer is 1,000 tokens.
const upstream = await startUpstream(({ path }) => ({
  headers: { "content-type": "text/plain; charset=utf-8" },
  body: path === "/accents" ? "é".repeat(2000) : "x".repeat(4000),
}));
const tool = (name, more = {}) => ({ name, http: { url: `${upstream.url}/${name}` }, ...more });
const postern = await startPostern({
  "specs/shop.json": {
    specVersion: 1,
    tools: [
      tool("plain"),
      tool("accents", { rateLimit: { tokensPerMinute: 2000 } }),
      tool("short", { rateLimit: { tokensPerMinute: 1000 }, output: { maxOutputChars: 1000 } }),
    ],
  },
  "specs/quota.json": { specVersion: 1, rateLimit: { tokensPerDay: 1500 }, tools: [tool("plain")] },
  "postern.yaml": { rateLimit: "off", keys: [keyEntry("small", { rateLimit: { tokensPerDay: 2500 } })] },
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));

async function untilRefused(client, name) {
  for (let count = 0; count < 10; count++) {
    const { isError, text } = await client.call(name);
    if (isError) return [count, text];
  }
}

test.each([
  [
    "a key",
    "shop",
    "plain",
    { key: keyOf("small") },
    3,
    "2500 tokens of results a day (tokensPerDay) for you",
  ],
  ["a tool", "shop", "accents", {}, 2, "2000 tokens of results a minute (tokensPerMinute) for this tool"],
  ["a server", "quota", "plain", {}, 2, "(tokensPerDay) for this server's callers together"],
])("a limit in tokens on %s", async (_where, server, name, options, admitted, words) => {
  const client = await postern.connect(server, options);
  expect(await untilRefused(client, name)).toEqual([admitted, expect.stringContaining(words)]);
});

test("a shortened result counts for what was given", async () => {
  const [admitted] = await untilRefused(await postern.connect("shop"), "short");
  const [{ size }] = await loggedCalls(postern, { tool: "short", outcome: "ok" }, admitted);
  expect(size).toBeLessThan(2000);
  expect(admitted).toBe(Math.ceil(1000 / Math.ceil(size / 4)));
});

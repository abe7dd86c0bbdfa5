import { afterAll, expect, test } from "vitest";
import { deploymentUrlOf } from "../../../src/cli/client/deployment.ts";
import { project } from "../../cli/support.ts";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { memoryAuthProvider, oauthSteps, officialClient, REDIRECT_URI } from "../../support/oauth.ts";
import { OWNER_KEY, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const ENTRY = `
import { createPostern } from "postern";
import catalog from "./catalog.js";
const postern = createPostern({ catalog, basePath: "/for/agents/" });
export const { Confirmation, Limiter, SseRunner, SseSession } = postern;
export default postern;`;

const api = await startUpstream();
const tools = [
  { name: "read", http: { url: api.url } },
  { name: "pay", http: { method: "POST", url: api.url }, confirm: { by: "person" } },
];
const postern = await startPostern(
  {
    "specs/a.json": { specVersion: 1, tools },
    "postern.yaml": { keys: [keyEntry("boss", { servers: ["a"], approver: true })] },
  },
  { entry: ENTRY },
);
const base = `${postern.url}/for/agents`;
afterAll(() => Promise.all([postern.close(), api.close()]));

test.each(["2026", "2025", "sse"])("a client calls below the base path: %s", async (via) => {
  const client = await postern.connect("for/agents/a", { via });
  expect((await client.call("read")).text).toBe(`{"ok":true}`);
});

test.each(["/a/mcp", "/health", "/for/agentsa/mcp", "/for", "/.well-known/oauth-authorization-server"])(
  "%s is not ours",
  async (path) => {
    expect((await fetch(postern.url + path, { headers: { "x-api-key": OWNER_KEY } })).status).toBe(404);
  },
);

test("an approval's link and the console's script are below it", async () => {
  const { text } = await (await postern.connect("for/agents/a")).call("pay");
  const [link] = /http\S+/.exec(text);
  const body = new URLSearchParams({ key: keyOf("boss"), decision: "approve" });
  expect([link.startsWith(`${base}/approve/`), (await fetch(link, { method: "POST", body })).status]).toEqual(
    [true, 200],
  );

  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(base)).text());
  expect([script, (await fetch(postern.url + script)).status]).toEqual([
    "/for/agents/console/script.js",
    200,
  ]);
});

test.each(["2026", "2025"])("a client signs in from the bare URL: %s", async (via) => {
  let signInUrl;
  const authProvider = memoryAuthProvider(REDIRECT_URI, (url) => void (signInUrl = url.href));
  const first = officialClient(`${base}/a`, via, { authProvider });
  await expect(first.client.connect(first.transport)).rejects.toThrow(/unauthori/i);
  expect(signInUrl).toContain(`${base}/authorize?`);

  const answer = await oauthSteps(postern.url).submit({ url: signInUrl }, { key: OWNER_KEY });
  const { searchParams } = new URL(answer.headers.get("location"));
  await first.transport.finishAuth(via === "2026" ? searchParams : searchParams.get("code"));
  const { client, transport } = officialClient(`${base}/a`, via, { authProvider });
  await client.connect(transport);
  expect((await client.callTool({ name: "read" })).content).toEqual([{ type: "text", text: `{"ok":true}` }]);
  await client.close();
});

test("the CLI reaches a Worker below its base path", async () => {
  const folder = project();
  const ask = (args, key = OWNER_KEY) => folder.json([...args, "--url", base], { env: { POSTERN_KEY: key } });
  const { checks } = await ask(["doctor"]);
  expect(checks.map(({ check, status }) => `${check}: ${status}`)).toEqual(
    ["reachable", "owner key", "closed", "oauth", "tools", "secrets"].map((check) => `${check}: ok`),
  );
  expect((await ask(["call", "a", "read"])).content[0].text).toBe(`{"ok":true}`);
  expect((await ask(["connect", "a"])).url).toBe(`${base}/a/mcp`);
  expect(await ask(["keys", "revoke", "0".repeat(64)])).toMatchObject({ revokedAt: base });
});

test.each([
  ["https://a.example/", "https://a.example"],
  ["a.example/mcp", "https://a.example"],
  ["https://a.example/shop/mcp", "https://a.example"],
  ["https://a.example/mcp/", "https://a.example/mcp"],
  ["https://a.example/mcp/shop/mcp", "https://a.example/mcp"],
  ["https://a.example/#/shop", "https://a.example"],
  [`https://a.example/approve/${"0".repeat(32)}`, "https://a.example"],
  ["https://a.example/agents/", "https://a.example/agents"],
  ["https://a.example/for/agents/shop/sse", "https://a.example/for/agents"],
])("--url %s means %s", (written, meant) => {
  expect(deploymentUrlOf(written)).toBe(meant);
});

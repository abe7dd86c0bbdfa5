import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { afterAll, expect, test } from "vitest";
import { checkTracing } from "../../../src/cli/wrangler/tracing.ts";
import { PLATFORM } from "../../../src/cli/workerd/platform.ts";
import { buildProject } from "../../../src/compiler/build.ts";
import { connect } from "../../support/clients.ts";
import { OWNER_KEY } from "../../support/postern.ts";
import { inProject } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

/** Gathers spans by id, and gives them to whoever asks. */
const TAIL = `
const spans = {};
export default {
  fetch: () => new Response(JSON.stringify(spans, (_, value) => typeof value === "bigint" ? Number(value) : value)),
  tailStream: () => ({ event, spanContext: { spanId } }) => {
    if (event.type === "spanOpen") spans[event.spanId] = { name: event.name, parent: spanId };
    if (event.type === "spanUpdate" && event.info.name) spans[spanId].name = event.info.name;
    if (event.type === "attributes") for (const { name, value } of event.info) (spans[spanId] ??= {})[name] = value;
  },
};`;

const SECRET = "sk_live_4f9d8c7b6a5e4d3c2b1a";
const upstream = await startUpstream(({ path }) => ({ status: path === "/down" ? 503 : 200, json: {} }));
const headers = { "X-Key": "{{secrets.TOKEN}}" };
const tools = {
  up: { url: `${upstream.url}/up`, headers },
  down: { url: `${upstream.url}/down`, headers },
  inPath: { url: `${upstream.url}/bot{{secrets.TOKEN}}/me` },
  inQuery: { url: upstream.url, query: { key: "{{secrets.TOKEN}}" } },
};
const spec = {
  specVersion: 1,
  secrets: [{ name: "TOKEN", hosts: [upstream.host] }],
  tools: Object.entries(tools).map(([name, http]) => ({ name, http })),
};
const { files, servers } = await inProject({ "specs/a.json": spec }, (dir) => buildProject(dir));
const { compatibilityDate, compatibilityFlags } = PLATFORM;
const traced = {
  name: "postern",
  compatibilityDate,
  compatibilityFlags,
  modulesRoot: "/",
  modules: [...files].map(([path, contents]) => ({
    type: path.endsWith(".js") ? "ESModule" : "Text",
    path: `/${path}`,
    contents,
  })),
  bindings: { POSTERN_KEY: OWNER_KEY, TOKEN: SECRET },
  durableObjects: { LIMITER: { className: "Limiter", useSQLite: true } },
  streamingTails: ["tail"],
};
const tail = { name: "tail", compatibilityDate, modules: true, script: TAIL };
const miniflare = new Miniflare(
  convertV4MiniflareOptions({
    host: "127.0.0.1",
    cf: false,
    handleStructuredLogs() {},
    workers: [traced, tail],
  }),
);
const client = await connect(`${(await miniflare.ready).origin}/a`, { key: OWNER_KEY });
afterAll(() => Promise.all([client.close(), miniflare.dispose(), upstream.close()]));

const spans = async () => (await (await miniflare.getWorker("tail")).fetch("http://localhost/")).json();

test("each call is a span, named by MCP's conventions, and none holds a secret or a caller's text", async () => {
  for (const name of ["up", "down", "private name"]) await client.call(name).catch(() => {});
  expect((await client.call("inPath")).text).toContain("sends a credential in its path");
  const ours = async () => Object.values(await spans()).filter((span) => span["mcp.method.name"]);
  await expect.poll(ours, { timeout: 20_000 }).toMatchObject([
    { name: "tools/call up", "gen_ai.tool.name": "up", "postern.caller": "owner" },
    { name: "tools/call down", "error.type": "upstream_error", "postern.upstream.status": 503 },
    { name: "tools/call", "error.type": "unknown_tool" },
    { name: "tools/call inPath", "error.type": "misconfigured" },
  ]);

  const all = await spans();
  const request = Object.values(all).find((span) => span["url.full"] === tools.up.url);
  expect(all[request.parent].name).toBe("tools/call up");
  expect(JSON.stringify(all)).not.toMatch(/sk_live|private name/);
});

const traces = { enabled: true };
const problemWith = (name, config) => {
  const only = servers.map((server) => ({
    ...server,
    tools: server.tools.filter(({ tool }) => tool.name === name),
  }));
  try {
    return checkTracing("wrangler.toml", { env: "", config }, only) ?? "none";
  } catch (error) {
    return error.message;
  }
};

test.each([
  ["inPath", { observability: { enabled: true } }, "none"],
  [
    "inPath",
    { observability: { traces, redact_query_string: true } },
    "a/inPath sends a credential in its path",
  ],
  ["inQuery", { observability: { traces } }, "Set redact_query_string = true"],
  ["inQuery", { observability: { traces, redact_query_string: true } }, "none"],
  ["inQuery", { streaming_tail_consumers: [{ service: "tail" }] }, "Remove streaming_tail_consumers"],
  ["up", { observability: { traces } }, "none"],
])("a build of %s under %j says: %s", (name, config, problem) => {
  expect(problemWith(name, config)).toContain(problem);
});

import { afterAll, beforeEach, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { sha256, startPostern } from "../../support/postern.ts";
import { compile, openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const document = openapi(upstream.url, {
  "/deleted": { get: { operationId: "getDeletedItems" } },
  "/auth.revoke": { get: { operationId: "auth_revoke" } },
  "/next": { get: { operationId: "nextTicket" } },
  "/tick": {
    get: { operationId: "tick", "x-mcp-annotations": { readOnlyHint: false, openWorldHint: false } },
  },
  "/runs": { post: { operationId: "refund" } },
  "/runs/bulk_delete": { post: { operationId: "bulk_delete" } },
  "/runs/filter": { post: { operationId: "filterRuns" } },
  "/notes": { post: { operationId: "addNote" } },
});
const spec = (api, rest = {}) => ({
  specVersion: 1,
  api: { document: "./openapi/api.json", expose: "all", ...api },
  ...rest,
});
const corrections = { reads: { paths: ["/**/filter", "/auth.revoke", "/next"] }, writes: { paths: "/next" } };
const url = (path) => ({ url: upstream.url + path });

const postern = await startPostern({
  "specs/openapi/api.json": document,
  "specs/plain.json": spec({ confirm: "destructive" }),
  "specs/reads.json": spec({ expose: "reads" }),
  "specs/corrected.json": spec({
    ...corrections,
    confirm: "destructive",
    nonDestructive: { methods: "POST" },
    destructive: { operations: ["addNote", "bulk_delete", "getDeletedItems"] },
  }),
  "specs/corrected-reads.json": spec({ ...corrections, expose: "reads" }),
  "specs/search.json": spec(corrections, { listing: "search" }),
  "specs/tools.json": spec(
    { expose: undefined, confirm: "writes" },
    {
      tools: [
        { name: "curated_tick", operation: "tick", annotations: { destructiveHint: false } },
        { name: "curated_filter", operation: "filterRuns", annotations: { readOnlyHint: true } },
        { name: "delete_ticket", operation: "nextTicket" },
        { name: "by_path", http: url("/auth.revoke") },
        { name: "by_query", http: { ...url("/api"), query: { action: "purge" } } },
        { name: "cancel_order", http: url("/api") },
        { name: "vouched", http: url("/logout"), annotations: { readOnlyHint: true } },
        { name: "add_note", http: { ...url("/notes"), method: "post" } },
        { name: "refund", http: { ...url("/notes"), method: "post" } },
      ],
    },
  ),
  "postern.yaml": {
    rateLimit: "off",
    keys: [{ name: "reader", sha256: sha256("reader-key"), servers: ["*"], readOnly: true }],
  },
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => {
  upstream.requests.length = 0;
  upstream.answer = () => ({ json: { ok: true } });
});

const reader = (server) => postern.connect(server, { key: "reader-key" });
const namesIn = async (client) => (await client.list()).map(({ name }) => name).sort();
async function destructiveIn(server) {
  const tools = await (await postern.connect(server)).list();
  return tools.flatMap(({ name, annotations }) => (annotations.destructiveHint ? name : [])).sort();
}

test("a write is destructive unless it plainly only creates, or the spec says otherwise", async () => {
  expect(await destructiveIn("plain")).toEqual([
    "auth_revoke",
    "bulk_delete",
    "filterRuns",
    "refund",
    "tick",
  ]);
  expect(await destructiveIn("corrected")).toEqual(["addNote", "bulk_delete", "nextTicket", "tick"]);
  expect(await destructiveIn("tools")).toEqual([
    "by_path",
    "by_query",
    "cancel_order",
    "delete_ticket",
    "refund",
  ]);
});

test.each([
  ["plain", "bulk_delete"],
  ["plain", "refund"],
  ["plain", "auth_revoke"],
  ["corrected", "addNote"],
  ["corrected", "nextTicket"],
  ["tools", "curated_tick"],
  ["tools", "by_path"],
])("%s: %s waits for its confirmation", async (server, tool) => {
  const client = await postern.connect(server);
  const confirmation = tokenIn(await client.call(tool));
  expect(upstream.requests).toHaveLength(0);
  await client.call(tool, { confirmation });
  expect(upstream.requests).toHaveLength(1);
});

test.each([
  ["plain", "addNote"],
  ["corrected", "refund"],
  ["corrected", "filterRuns"],
])("%s: %s needs no confirmation", async (server, tool) => {
  expect((await (await postern.connect(server)).call(tool)).text).toBe('{"ok":true}');
});

test.each([
  ["plain", ["getDeletedItems", "nextTicket"], "auth_revoke"],
  ["corrected", ["auth_revoke", "filterRuns", "getDeletedItems"], "nextTicket"],
  ["tools", ["curated_filter", "vouched"], "curated_tick"],
])("%s: a read-only key has %j, and not %s", async (server, reads, write) => {
  const client = await reader(server);
  expect(await namesIn(client)).toEqual(reads);
  await expect(client.call(write)).rejects.toThrow(/Unknown tool/);
  expect(upstream.requests).toHaveLength(0);
  for (const name of reads) expect((await client.call(name)).text).toBe('{"ok":true}');
});

test("expose: reads follows the judgement and its correction", async () => {
  expect(await namesIn(await postern.connect("reads"))).toEqual(["getDeletedItems", "nextTicket"]);
  expect(await namesIn(await postern.connect("corrected-reads"))).toEqual([
    "auth_revoke",
    "filterRuns",
    "getDeletedItems",
  ]);
});

test("curating keeps the document's other hints", async () => {
  const tools = await (await postern.connect("tools")).list();
  expect(tools.find(({ name }) => name === "curated_tick").annotations).toEqual({
    readOnlyHint: false,
    destructiveHint: false,
    idempotentHint: false,
    openWorldHint: false,
  });
});

test("search and call_read_tool follow the corrected kind", async () => {
  const [client, owner] = [await reader("search"), await postern.connect("search")];
  expect((await client.call("search_tools", { query: "filter runs" })).text).toContain("filterRuns");
  expect((await client.call("search_tools", { query: "next ticket" })).text).not.toContain("nextTicket");
  expect((await owner.call("call_read_tool", { name: "nextTicket" })).text).toContain("call_write_tool");
  expect((await client.call("call_read_tool", { name: "filterRuns" })).text).toBe('{"ok":true}');
  expect(upstream.requests.map(({ path }) => path)).toEqual(["/runs/filter"]);
});

test.each([
  ["search", "filterRuns", 2],
  ["tools", "curated_filter", 2],
  ["search", "nextTicket", 1],
])("%s: %s makes %i requests when it is redirected", async (server, tool, requests) => {
  upstream.answer = ({ path }) =>
    path === "/moved" ? { json: 1 } : { status: 302, headers: { location: "/moved" } };
  await (await postern.connect(server)).call(tool);
  expect(upstream.requests).toHaveLength(requests);
});

const previewing = (preview, api = {}) =>
  spec(api, { tools: [{ name: "a", operation: "refund", confirm: { preview } }] });

test.each([
  [previewing({ operation: "auth_revoke" }), ["must be a read"]],
  [previewing({ http: url("/orders/1/cancel") }), ["must be a read"]],
  [previewing({ operation: "nextTicket" }, corrections), ["must be a read"]],
  [previewing({ operation: "filterRuns" }, corrections), []],
  [previewing({ http: url("/orders/1/cancel"), readOnly: true }), []],
  [previewing({ http: url("/orders/1/cancel-status") }), []],
  [spec({ writes: { operations: "nextTiket" } }), ['Did you mean "nextTicket"']],
  [spec({ destructive: { operations: "nextTicket" } }), ["name it under api.writes"]],
  [spec({ nonDestructive: [{ methods: "POST" }, { paths: "/next" }] }), ["name it under api.writes"]],
])("the build's errors for spec %#", async (written, want) => {
  const { problems } = await compile({ "specs/openapi/api.json": document, "specs/a.json": written });
  expect(problems.all.map(({ message }) => message)).toEqual(
    want.map((text) => expect.stringContaining(text)),
  );
});

test("a glob that makes a read of a DELETE gets a warning", async () => {
  const { problems } = await compile({
    "specs/openapi/api.json": openapi(upstream.url, { "/runs/filter": { post: {}, delete: {} } }),
    "specs/a.json": spec({ reads: { paths: "/**/filter" } }),
  });
  expect(problems.all).toMatchObject([
    { severity: "warning", message: expect.stringContaining("DELETE /runs/filter") },
  ]);
});

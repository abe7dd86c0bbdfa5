import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const object = (properties, more) => ({ type: "object", properties, ...more });
const text = { type: "string" };
const list = { type: "array", items: { type: ["string", "null"] } };
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const posting = (operationId, schema, type = "application/json", encoding) => ({
  post: { operationId, requestBody: { content: { [type]: { schema, encoding } } } },
});
const parameters = (required) => [
  { name: "ids", in: "query", required, schema: list },
  { name: "csv", in: "query", explode: false, schema: list },
  { name: "where", in: "query", style: "deepObject", schema: object({ ids: list, state: list.items }) },
  { name: "json", in: "query", content: { "application/json": { schema: list } } },
  { name: "X-Ids", in: "header", schema: list },
  { name: "crumbs", in: "cookie", schema: list },
];
const fields = object({ tags: list, note: list.items, meta: object({ keys: list }) });

const document = openapi(
  upstream.url,
  {
    "/bulk": posting(
      "bulk",
      object({
        id: { ...text, readOnly: true },
        flow_runs: { anyOf: [ref("Filter"), { type: "null" }] },
        rows: { type: "array", items: { allOf: [ref("Filter"), object({ amount: text })] } },
        pet: { oneOf: [ref("Cat"), ref("Dog")] },
        either: { anyOf: [ref("Filter"), { type: "object" }] },
        free: { type: "object" },
        open: object({ a: text }, { additionalProperties: true }),
        unevaluated: object({ a: text }, { unevaluatedProperties: true }),
        map: { type: "object", additionalProperties: ref("Filter") },
        patterned: object({ a: text }, { patternProperties: { "^x-": text } }),
      }),
    ),
    "/filter": posting("filter", object({ flow_runs: ref("Filter") })),
    "/items": {
      get: { operationId: "list", parameters: parameters(false) },
      delete: { operationId: "remove", parameters: parameters(false) },
    },
    "/some": { get: { operationId: "some", parameters: parameters(true) } },
    "/form": posting("form", fields, "application/x-www-form-urlencoded", { meta: { style: "deepObject" } }),
    "/parts": posting("parts", fields, "multipart/form-data"),
    "/versioned": {
      delete: { operationId: "versioned", servers: [{ url: `${upstream.url}/v1/?v=2&scope=mine` }] },
    },
    "/vendor": posting("vendor", object({ force: { type: "boolean", default: true }, q: text })),
  },
  {
    components: {
      schemas: {
        Filter: object({ name: text, and: { type: "array", items: ref("Filter") } }),
        Cat: object({ kind: { const: "cat" }, purrs: text }, { required: ["kind"] }),
        Dog: object({ kind: { const: "dog" }, barks: text }, { required: ["kind"] }),
      },
    },
  },
);

const dryRun = { type: "boolean", default: true };
const written = (name, input, http) => ({
  name,
  input,
  http: { method: "POST", url: upstream.url, ...http },
});
const tools = [
  written(
    "purge",
    object(
      {
        dryRun,
        shared: { $ref: "#/$defs/size" },
        none: { ...text, default: null },
        rows: { type: "array", items: object({ id: text, dryRun }) },
        address: object({ country: { ...text, default: "NL" } }),
        options: object({ dryRun }),
      },
      { $defs: { size: { type: "integer", default: 10 } } },
    ),
    {
      body: {
        ...Object.fromEntries(
          ["dryRun", "shared", "none", "rows", "address"].map((key) => [key, `{{input.${key}}}`]),
        ),
        inner: "{{input.options.dryRun}}",
      },
    },
  ),
  written("drop", object({ ids: list }), { query: { ids: "{{input.ids}}" } }),
  { name: "tightened", operation: "vendor", arguments: { q: { schema: { default: "mine" } } } },
  { name: "own_input", operation: "vendor", input: object({ force: { ...dryRun, default: false } }) },
  { name: "previewed", operation: "bulk", confirm: { preview: { operation: "filter" } } },
  { name: "strict", operation: "bulk", allowUnknownMembers: false },
];
const spec = (api, more) => ({ specVersion: 1, api: { document: "openapi/a.json", ...api }, ...more });
const postern = await startPostern({
  "specs/openapi/a.json": document,
  "specs/a.json": spec({ expose: "all" }),
  "specs/loose.json": spec({ expose: "all", allowUnknownMembers: true, query: { v: 3 } }),
  "specs/own.json": spec({ allowUnknownMembers: true, reads: { operations: "filter" } }, { tools }),
});
const [client, loose, own] = await Promise.all(["a", "loose", "own"].map((name) => postern.connect(name)));
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => void (upstream.requests.length = 0));

const sentBodies = () => upstream.requests.map(({ body }) => JSON.parse(body));

/** The error's text, if nothing was sent. */
async function refusalOf(calling) {
  const { isError, text } = await calling;
  return isError && upstream.requests.length === 0 ? text : "sent";
}

describe("a member that an object does not declare", () => {
  test.each([
    [{ flow_run: { name: "a" } }, `requestBody.flow_run is not a known argument. Did you mean "flow_runs"?`],
    [
      { flow_runs: { nmae: "a" } },
      `requestBody.flow_runs.nmae is not a known argument. Did you mean "name"?`,
    ],
    [{ flow_runs: { and: [{}, { and: [{ nam: "a" }] }] } }, "flow_runs.and[1].and[0].nam is not"],
    [
      { rows: [{ name: "a", ammount: "5" }] },
      `rows[0].ammount is not a known argument. Did you mean "amount"?`,
    ],
    [{ pet: { kind: "cat", barks: "loudly" } }, "pet.barks is not"],
    [{ map: { anything: { nam: "a" } } }, "map.anything.nam is not"],
    [{ patterned: { "y-a": "1" } }, "patterned.y-a is not"],
    [{ constructor: "a" }, "constructor is not"],
    ['{"flow_run": {}}', "flow_run is not"],
  ])("is refused: %j", async (requestBody, words) => {
    expect(await refusalOf(client.call("bulk", { requestBody }))).toContain(words);
  });

  test.each([
    { id: "read-only, and sent back" },
    { rows: [{ name: "a", amount: "5" }], pet: { kind: "dog", barks: "loudly" }, flow_runs: null },
    { either: { b: 1 }, free: { b: { c: 1 } }, open: { b: 1 }, unevaluated: { b: 1 } },
    { map: { b: { name: "a" } }, patterned: { "x-b": "1" }, "owner@odata.bind": "users/1" },
  ])("is sent where the schema allows it: %j", async (requestBody) => {
    await client.call("bulk", { requestBody });
    expect(sentBodies()).toEqual([requestBody]);
  });

  test("is sent with allowUnknownMembers, which a tool overrides and a hand-written one does not inherit", async () => {
    expect(await refusalOf(own.call("strict", { flow_runs: { nam: "a" } }))).toContain(
      "flow_runs.nam is not",
    );
    expect(await refusalOf(own.call("purge", { options: { dryrun: true } }))).toContain(
      `Did you mean "dryRun"?`,
    );
    await loose.call("bulk", { requestBody: { more: 1, flow_runs: { more: 2 } } });
    expect(sentBodies()).toEqual([{ more: 1, flow_runs: { more: 2 } }]);
  });
});

describe("a value that the request cannot carry", () => {
  test.each([
    ["remove", { queryParameters: { ids: [] } }, "queryParameters.ids is an empty list"],
    ["remove", { queryParameters: { ids: [null] } }, "ids[0] is null"],
    ["remove", { queryParameters: { csv: [] } }, "csv is an empty list"],
    ["remove", { queryParameters: { where: {} } }, "where is an empty object"],
    ["remove", { queryParameters: { where: { state: "old", ids: [] } } }, "where.ids is an empty list"],
    ["remove", { queryParameters: { where: { state: null } } }, "where.state is null"],
    ["remove", { headerParameters: { "X-Ids": [] } }, "X-Ids is an empty list"],
    ["remove", { cookieParameters: { crumbs: [] } }, "crumbs is an empty list"],
    ["some", { queryParameters: { ids: [] } }, "ids is an empty list"],
    ["form", { requestBody: { tags: [] } }, "requestBody.tags is an empty list"],
    ["form", { requestBody: { note: null } }, "note is null"],
    ["form", { requestBody: { meta: { keys: [] } } }, "meta.keys is an empty list"],
    ["parts", { requestBody: { tags: [] } }, "tags is an empty list"],
  ])("is refused: %s %j", async (name, input, words) => {
    expect(await refusalOf(client.call(name, input))).toContain(words);
  });

  test("is refused in a hand-written write", async () => {
    expect(await refusalOf(own.call("drop", { ids: [] }))).toContain("ids is an empty list");
  });

  test("is left out of a read's optional parameter, and goes as it is where it is JSON", async () => {
    await client.call("list", { queryParameters: { ids: [] } });
    await client.call("remove", { queryParameters: { json: [] } });
    await client.call("parts", { requestBody: { meta: { keys: [] } } });
    expect(upstream.requests.map(({ url }) => url)).toEqual(["/items", "/items?json=%5B%5D", "/parts"]);
    expect(upstream.requests[2].body).toContain('{"keys":[]}');
  });
});

test.each([
  ["purge", {}, { dryRun: true, shared: 10, inner: true }],
  [
    "purge",
    { dryRun: false, shared: 0, rows: [{ id: "1" }], address: {}, options: { dryRun: false } },
    { dryRun: false, shared: 0, rows: [{ id: "1", dryRun: true }], address: { country: "NL" }, inner: false },
  ],
  ["tightened", {}, { q: "mine" }],
  ["own_input", {}, { force: false }],
])("the operator's defaults are sent, and a vendor's are not: %s %j", async (name, input, want) => {
  await own.call(name, input);
  expect(sentBodies()).toEqual([want]);
});

test("a query in the server's URL is sent, unless the spec has its own", async () => {
  await client.call("versioned");
  await loose.call("versioned");
  expect(upstream.requests.map(({ url }) => url)).toEqual([
    "/v1/versioned?v=2&scope=mine",
    "/v1/versioned?scope=mine&v=3",
  ]);
});

test("a preview that reads by POST is given the call's filter", async () => {
  await own.call("previewed", { flow_runs: { name: "a" } });
  expect(upstream.requests).toMatchObject([{ path: "/filter", body: `{"flow_runs":{"name":"a"}}` }]);
});

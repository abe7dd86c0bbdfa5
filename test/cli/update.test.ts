import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { unmatchedFields } from "../../src/cli/project/unmatched-fields.ts";
import { warnOfIpAddresses } from "../../src/cli/project/warnings.ts";
import { checkTracing } from "../../src/cli/wrangler/tracing.ts";
import { compile, openapi } from "../support/project.ts";
import { operation, project, upstream } from "./support.ts";

const text = { type: "string" };
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const gives = (schema) => ({
  responses: { 200: { description: "OK", content: { "application/json": { schema } } } },
});
const query = (name, schema = text, required = false) => ({ name, in: "query", schema, required });
const specOf = (api, rest = {}) => ({ specVersion: 1, api: { document: "openapi/a.json", ...api }, ...rest });

test("update names changed arguments, lost fields and reads that turn into writes, and --check fails on them", async () => {
  const version = (parameters, fields, readOnlyHint) =>
    openapi("https://api.test", {
      "/notes": { get: operation("listNotes", { parameters }) },
      "/note": { get: operation("getNote", gives(object(fields))) },
      "/a": { get: operation("curated", { "x-mcp-annotations": { readOnlyHint } }) },
      "/b": { get: operation("exposed", { "x-mcp-annotations": { readOnlyHint } }) },
    });
  const old = version(
    [query("q"), query("gone"), query("state", { enum: ["a"] })],
    { id: text, title: text },
    true,
  );
  const tools = [
    { name: "title", operation: "getNote", output: { select: "{id: id, title: title, x: undocumented}" } },
    { name: "curated", operation: "curated" },
  ];
  const folder = project({
    "specs/a.json": specOf({ source: "../new.json", expose: "reads" }, { tools }),
    "specs/openapi/a.json": old,
    "new.json": { ...old, "x-unrelated": 1 },
  });
  expect((await folder.run(["update", "--check"])).code).toBe(0);

  const parameters = [
    query("q", text, true),
    query("state", { enum: ["a", "b"] }),
    query("team", text, true),
  ];
  writeFileSync(
    folder.path("new.json"),
    JSON.stringify(version(parameters, { id: text, name: text }, false)),
  );
  const [{ changed, removed }] = (await folder.json(["update"])).servers;
  expect(removed).toMatchObject([{ name: "exposed", turned: "write" }]);
  expect(changed).toMatchObject([
    { lostFields: ["title"] },
    { name: "curated", turned: "write" },
    { name: "listNotes" },
  ]);

  const { code, stdout } = await folder.run(["update", "--check"]);
  expect(code).toBe(1);
  for (const line of [
    "queryParameters.q: required",
    "queryParameters.gone: removed",
    "queryParameters.team: added, required",
    "queryParameters.state: enum changed",
    `select reads "title", which is gone`,
    "It was a read, and is now a write.",
  ])
    expect(stdout).toContain(line);
  expect(JSON.parse(folder.read("specs/openapi/a.json"))).toEqual(old);
});

test("a server made with --tags gains no GET that acts", async () => {
  const paths = { "/notes": { get: operation("listNotes", { tags: ["notes"] }) } };
  const folder = project({ "api.json": openapi("https://api.test", paths) });
  await folder.run(["add", "api.json", "--tags", "notes"]);
  paths["/notes/purge"] = { get: operation("purgeNotes", { tags: ["notes"] }) };
  paths["/notes/recent"] = { get: operation("recentNotes", { tags: ["notes"] }) };
  writeFileSync(folder.path("api.json"), JSON.stringify(openapi("https://api.test", paths)));
  expect((await folder.json(["update"])).servers[0].added).toMatchObject([{ name: "recentNotes" }]);
});

test.for([
  { scheme: { type: "http", scheme: "bearer" }, sent: { headers: { authorization: "Bearer the-secret-1" } } },
  { scheme: { type: "apiKey", in: "query", name: "k" }, sent: { url: "/doc?k=the-secret-1" } },
  { scheme: { type: "apiKey", in: "cookie", name: "k" }, sent: { headers: { cookie: "k=the-secret-1" } } },
  {
    scheme: { type: "http", scheme: "basic" },
    value: { username: "me", password: "{{secrets.KEY}}" },
    sent: { headers: { authorization: `Basic ${btoa("me:the-secret-1")}` } },
  },
])(
  "update sends the spec's $scheme.type credential to its own host alone",
  async ({ scheme, value = "{{secrets.KEY}}", sent }) => {
    const other = await upstream(() => ({ json: document }));
    const api = await upstream(() => ({ status: 302, headers: { location: `${other.url}/doc` } }));
    const document = openapi(
      api.url,
      { "/a": { get: operation("a") } },
      { security: [{ s: [] }], components: { securitySchemes: { s: scheme } } },
    );
    const folder = project({
      "specs/a.json": specOf(
        { source: `${api.url}/doc`, expose: "all", auth: { s: value } },
        { secrets: [{ name: "KEY", hosts: [api.host] }] },
      ),
      "specs/openapi/a.json": document,
      ".dev.vars": "KEY=the-secret-1\n",
    });
    expect((await folder.run(["update"])).code).toBe(0);
    await folder.run(["update", "--source", `${other.url}/doc`]);
    expect(api.requests).toMatchObject([sent]);
    expect(other.requests.map(({ url, headers }) => [url, headers.authorization, headers.cookie])).toEqual([
      ["/doc", undefined, undefined],
      ["/doc", undefined, undefined],
    ]);
  },
);

const withScriptOnly = (url, parameters) => ({
  "specs/a.json": specOf(
    { source: `${url}/doc`, baseUrl: url, query: { key: "{{secrets.KEY}}" } },
    { secrets: ["KEY"], tools: [{ name: "count", uses: ["a"], script: `return call("a", {})` }] },
  ),
  "specs/openapi/a.json": openapi(url, { "/a": { get: operation("a", { parameters }) } }),
  ".dev.vars": "KEY=the-secret-1\n",
});

test("update sends the credential of an operation that only a script uses, and reports its change", async () => {
  const api = await upstream(() => ({
    json: withScriptOnly(api.url, [query("team", text, true)])["specs/openapi/a.json"],
  }));
  const { servers } = await project(withScriptOnly(api.url, [])).json(["update"]);
  expect(api.requests).toMatchObject([{ url: "/doc?key=the-secret-1" }]);
  expect(servers[0].changed).toMatchObject([{ name: "count", parts: ["uses"] }]);
});

test("the checks of tracing and of IP addresses cover an operation that only a script uses", async () => {
  const built = await compile(withScriptOnly("https://192.0.2.1", []));
  const config = { observability: { traces: { enabled: true } } };
  expect(() => checkTracing("wrangler.toml", { env: "", config }, built.servers)).toThrow(
    "sends a credential in its query",
  );
  warnOfIpAddresses(built);
  expect(built.problems.all).toMatchObject([{ message: expect.stringContaining("is an IP address") }]);
});

const NOTE = { $ref: "#/components/schemas/Note" };
const withSelects = (url, selects) => ({
  "specs/a.json": specOf(
    { baseUrl: url },
    { tools: selects.map((select, index) => ({ name: `t${index}`, operation: "a", output: { select } })) },
  ),
  "specs/openapi/a.json": openapi(
    "/",
    {
      "/a": {
        get: operation(
          "a",
          gives(object({ items: { type: "array", items: NOTE }, meta: { type: "object" } })),
        ),
      },
    },
    {
      components: {
        schemas: {
          Note: {
            allOf: [
              object({ id: text, parent: { anyOf: [NOTE, { type: "null" }] } }),
              object({ title: text, labels: object({}, { additionalProperties: text }) }),
            ],
          },
        },
      },
    },
  ),
});

test("a select is checked against the documented response", async () => {
  const want = {
    "items[].{id: id, up: parent.parent.title, any: labels.colour}": [],
    "meta.anything": [],
    "items[].{a: id} | [0].a": [],
    "sort_by(items, &title)[:3].id": [],
    "itms[].id": ["itms"],
    "items.id": ["id"],
    "[].id": ["[]"],
    "items[?stat == 'open'].parent.titel": ["stat", "titel"],
    "length(sort_by(items, &when))": ["when"],
  };
  const { servers } = await compile(withSelects("https://api.test", Object.keys(want)));
  expect(servers[0].tools.map((tool) => unmatchedFields(tool).map(({ name }) => name))).toEqual(
    Object.values(want),
  );
});

test("check warns of such a select and of an IP address, each at its line", async () => {
  const folder = project(withSelects("https://192.0.2.1/v1", ["items[].id", "items[].titel"]));
  const { problems } = await folder.json(["check"]);
  const lines = folder.read("specs/a.json").split("\n");
  expect(problems.map(({ severity, line, message }) => [severity, lines[line - 1], message])).toEqual([
    ["warning", expect.stringContaining("baseUrl"), expect.stringContaining("192.0.2.1 is an IP address")],
    ["warning", expect.stringContaining("titel"), expect.stringContaining(`Did you mean "title"?`)],
  ]);
});

import { afterAll, beforeEach, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream(() => ({ json: {} }));
const text = { type: "string" };
const parameter = (place, name, schema = text) => ({ name, in: place, required: place === "path", schema });
const operation = (operationId, parameters, schema) => ({
  operationId,
  parameters,
  requestBody: schema && { required: true, content: { "application/json": { schema } } },
  responses: { 200: { description: "OK" } },
});
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const [owner, name] = [parameter("path", "owner"), parameter("path", "name")];
const labels = { type: "array", items: { type: "integer" } };

const document = openapi(upstream.url, {
  "/{owner}/issues": {
    get: operation("list", [owner, parameter("query", "state"), parameter("query", "fields")]),
    post: operation(
      "create",
      [owner, parameter("query", "draft")],
      object(
        { title: text, draft: text, labels, due: { type: ["string", "null"] } },
        { required: ["title"] },
      ),
    ),
  },
  "/labels/{name}": {
    patch: operation("rename", [name], object({ name: text, color: text }, { additionalProperties: true })),
    delete: operation("remove", [name]),
  },
  "/purge": { post: operation("purge", [], object({ before: text })) },
  "/notify": {
    post: operation("notify", [], {
      oneOf: [
        object({ email: text }, { required: ["email"] }),
        object({ phone: text }, { required: ["phone"] }),
      ],
    }),
  },
});
const postern = await startPostern({
  "specs/openapi/a.json": document,
  "specs/a.json": {
    specVersion: 1,
    listing: "search",
    api: { document: "./openapi/a.json", expose: "all" },
  },
  "specs/guarded.json": {
    specVersion: 1,
    listing: "search",
    api: { document: "./openapi/a.json", expose: "all", confirm: "destructive" },
  },
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => void (upstream.requests.length = 0));

const client = await postern.connect("a");
const call = (tool, input) => client.call("call_write_tool", { name: tool, arguments: input });

test.each([
  ["list", { owner: "a", state: "open", fields: "id" }, "/a/issues?state=open&fields=id", ""],
  ["list", { owner: "a", state: null, queryParameters: null }, "/a/issues", ""],
  ["list", { pathParameters: { owner: "a" }, state: "open" }, "/a/issues?state=open", ""],
  ["create", { owner: "a", title: "T", due: null }, "/a/issues", '{"title":"T","due":null}'],
  [
    "create",
    { owner: "a", title: "T", requestBody: { draft: "b" } },
    "/a/issues",
    '{"draft":"b","title":"T"}',
  ],
  ["rename", { name: "old", color: "red" }, "/labels/old", '{"color":"red"}'],
  ["rename", { name: "old", requestBody: { name: "new" } }, "/labels/old", '{"name":"new"}'],
  ["rename", { pathParameters: { name: "old" }, name: "new" }, "/labels/old", '{"name":"new"}'],
  ["notify", { phone: "1" }, "/notify", '{"phone":"1"}'],
])("%s takes %j", async (tool, input, url, body) => {
  expect(await call(tool, input)).toMatchObject({ isError: false });
  expect(upstream.requests).toMatchObject([{ url, body }]);
});

test.each([
  ["list", {}, "- owner is required"],
  ["list", { owner: "a", stat: "open" }, '- stat is not a known argument. Did you mean "state"?'],
  ["list", { owner: "a", pathParameters: { owner: "b" } }, "- owner is given beside pathParameters."],
  ["list", JSON.parse('{"owner":"a","__proto__":{"state":"x"}}'), "- __proto__ is not a known argument."],
  ["create", { owner: "a" }, "- title is required"],
  ["create", { owner: "a", title: "T", labels: ["bug"] }, "- labels[0] must be an integer"],
  ["create", { owner: "a", requestBody: { title: 1 } }, "- requestBody.title must be a string"],
  [
    "create",
    { owner: "a", title: "T", draft: "x" },
    '- draft has several meanings. Write {"queryParameters": {"draft": …}} or {"requestBody": {"draft": …}}.',
  ],
  ["rename", { name: "a", colour: "red" }, 'Did you mean "color"? Any other field of the body goes inside'],
  ["rename", { name: "new", pathParameters: '{"name":"old"}' }, "- name is given beside pathParameters"],
  ["purge", {}, "- requestBody is required"],
])("%s refuses %j", async (tool, input, want) => {
  expect(await call(tool, input)).toMatchObject({ isError: true, text: expect.stringContaining(want) });
  expect(upstream.requests).toEqual([]);
});

test("both forms are one call to a confirmation, which may stand beside the arguments", async () => {
  const guarded = await postern.connect("guarded");
  const remove = (input, confirmation) =>
    guarded.call("call_write_tool", { name: "remove", arguments: input, confirmation });
  const confirmation = tokenIn(await remove({ pathParameters: { name: "a" } }, ""));
  expect(await remove({ name: "a" }, confirmation)).toMatchObject({ isError: false });
  expect((await remove({ name: "a", confirmation }, null)).text).toContain("the call was not repeated");
  expect(upstream.requests).toMatchObject([{ method: "DELETE", url: "/labels/a" }]);
});

import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const string = { type: "string" };
const query = (name, schema = string) => ({ name, in: "query", schema });
const jsonBody = (schema) => ({ required: true, content: { "application/json": { schema } } });
const needing = (...required) => ({
  type: "object",
  required,
  properties: Object.fromEntries(required.map((name) => [name, string])),
});
const document = openapi(upstream.url, {
  "/{tenant}/notes": {
    parameters: [{ name: "tenant", in: "path", required: true, schema: string }],
    get: {
      operationId: "listNotes",
      parameters: [
        query("q"),
        query("limit", { type: "integer", maximum: 100 }),
        query("channel"),
        query("debug"),
        query("$top", { type: "integer" }),
        query("filter", { type: "object" }),
        { name: "q", in: "header", schema: string },
        { name: "X-Trace", in: "header", schema: string },
      ],
    },
    post: {
      operationId: "createNote",
      requestBody: jsonBody({
        type: "object",
        required: ["text"],
        properties: { text: string, tenant: string, secret: { type: "boolean" } },
      }),
    },
    put: {
      operationId: "putLabels",
      parameters: [{ name: "Cookie", in: "header", schema: string }],
      requestBody: jsonBody({ type: "object", additionalProperties: string }),
    },
  },
  "/payments": {
    post: { operationId: "pay", requestBody: jsonBody({ oneOf: [needing("iban"), needing("card", "cvc")] }) },
    put: {
      operationId: "remind",
      requestBody: { ...jsonBody({ ...needing("to", "note"), required: ["to"] }), required: false },
    },
  },
});

const spec = (rest) => `specVersion: 1\napi:\n  document: ./openapi/a.json\n${rest}`;
const postern = await startPostern({
  "specs/openapi/a.json": document,
  "specs/curated.yaml": spec(`
  arguments: { tenant: { value: acme } }
tools:
  - name: find
    operation: listNotes
    arguments:
      query.q: { name: text, description: What to find., required: true }
      limit: { default: 5, schema: { maximum: 10 } }
      channel: { value: assistant }
      debug: { hidden: true }
      X-Reason: { in: header, name: reason }
  - name: write
    operation: POST /{tenant}/notes
    only: [text]
  - name: typed
    operation: listNotes
    input: { type: object, properties: { limit: { minimum: 3 } }, required: [limit] }
  - { name: pay, operation: pay, arguments: { iban: { name: account } } }
  - { name: pay_by_card, operation: pay, only: [card], arguments: { cvc: { value: "123" } } }
  - { name: remind, operation: remind }
`),
  "specs/pinned.yaml": spec(
    "  expose: all\n  arguments: { tenant: { value: acme } }\n  headers: { x-trace: fixed }\n  query: { channel: api }",
  ),
  "specs/flat.yaml": spec("  expose: all\n  flattenParameters: true"),
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => void (upstream.requests.length = 0));

const clients = {
  curated: await postern.connect("curated"),
  pinned: await postern.connect("pinned"),
  flat: await postern.connect("flat"),
};
const schemaOf = async (server, tool) =>
  (await clients[server].list()).find(({ name }) => name === tool).inputSchema;

async function sent(server, tool, input) {
  expect(await clients[server].call(tool, input)).toMatchObject({ isError: false });
  return upstream.requests.at(-1);
}

describe("a curated tool", () => {
  test("lists flat arguments as the operator shaped them", async () => {
    const schema = await schemaOf("curated", "find");
    expect(Object.keys(schema.properties)).toEqual([
      "text",
      "limit",
      "top",
      "filter",
      "q",
      "X-Trace",
      "reason",
      "more",
    ]);
    expect(schema).toMatchObject({
      required: ["text"],
      properties: { text: { description: "What to find." }, limit: { default: 5, maximum: 10 } },
    });
  });

  test("sends renamed, defaulted, pinned and added arguments to their places", async () => {
    const request = await sent("curated", "find", { text: "hi", top: 2, q: "header", reason: "asked" });
    expect(request.url).toBe("/acme/notes?q=hi&limit=5&channel=assistant&%24top=2");
    expect(request.headers).toMatchObject({ q: "header", "x-reason": "asked" });
  });

  test("offers body fields at the root, and pins a name wherever it stands", async () => {
    expect(await sent("curated", "write", { text: "hi" })).toMatchObject({
      url: "/acme/notes",
      body: '{"text":"hi","tenant":"acme"}',
    });
  });

  test("sends any one branch of a union, and says which there are", async () => {
    expect((await sent("curated", "pay", { account: "a" })).body).toBe('{"iban":"a"}');
    expect((await sent("curated", "pay_by_card", { card: "4" })).body).toBe('{"card":"4","cvc":"123"}');
    expect((await schemaOf("curated", "pay")).description).toBe("Give account, or card and cvc.");
  });

  test("sends an optional body whole, or not at all", async () => {
    expect((await sent("curated", "remind", {})).body).toBe("");
    expect((await sent("curated", "remind", { to: "a" })).body).toBe('{"to":"a"}');
  });

  test("takes its own input, and still holds to the document", async () => {
    expect((await sent("curated", "typed", { limit: 4 })).url).toBe("/acme/notes?limit=4");
    expect((await clients.curated.call("typed", { limit: 101 })).isError).toBe(true);
  });
});

describe("a generated tool", () => {
  test("leaves out what the spec sends itself", async () => {
    expect(JSON.stringify(await schemaOf("pinned", "listNotes"))).not.toMatch(/tenant|channel|X-Trace/);
    expect(await sent("pinned", "listNotes", {})).toMatchObject({
      url: "/acme/notes?channel=api",
      headers: { "x-trace": "fixed" },
    });
    expect((await sent("pinned", "createNote", { requestBody: { text: "hi" } })).body).toBe(
      '{"text":"hi","tenant":"acme"}',
    );
  });

  test("flattened, mends names that clients refuse or that collide", async () => {
    const request = await sent("flat", "listNotes", { tenant: "t", q: "a", header_q: "b", top: 1 });
    expect(request).toMatchObject({ url: "/t/notes?q=a&%24top=1", headers: { q: "b" } });
    expect(Object.keys((await schemaOf("flat", "createNote")).properties)).toEqual(["tenant", "requestBody"]);
  });

  test("says where a misplaced argument belongs", async () => {
    expect((await clients.pinned.call("listNotes", { limit: 1 })).text).toContain(
      'Put it inside "queryParameters".',
    );
  });
});

test.each([
  ["curated", "find", { text: "a", limit: 11 }],
  ["curated", "find", { text: "a", channel: "x" }],
  ["curated", "find", { text: "a", debug: "x" }],
  ["curated", "find", { text: "a", queryParameters: { debug: "x" } }],
  ...["channel", "CHANNEL", "channel[]", " channel", "channel.x", "debug", "tenant"].map((key) => [
    "curated",
    "find",
    { text: "a", filter: { [key]: "x" } },
  ]),
  ["curated", "find", { text: "a", filter: '{"debug":"x"}' }],
  ["curated", "find", { text: "a", filter: { limit: 11 } }],
  ["curated", "pay", {}],
  ["curated", "pay", { card: "4" }],
  ["curated", "pay_by_card", {}],
  ["curated", "remind", { note: "a" }],
  ["curated", "write", { text: "a", secret: true }],
  ["curated", "write", { text: "a", requestBody: { tenant: "x" } }],
  ["pinned", "createNote", { requestBody: { text: "a", Tenant: "x" } }],
  ["pinned", "putLabels", { requestBody: { tenant: "x" } }],
  ["pinned", "putLabels", { headerParameters: { Cookie: "a=1; tenant=x" }, requestBody: {} }],
  ["pinned", "listNotes", { pathParameters: { tenant: "x" } }],
  ["pinned", "listNotes", { headerParameters: { "X-Trace": "x" } }],
  ["pinned", "listNotes", { queryParameters: { filter: { channel: "x" } } }],
])("%s %s refuses %j", async (server, tool, input) => {
  expect((await clients[server].call(tool, input)).isError).toBe(true);
  expect(upstream.requests).toEqual([]);
});

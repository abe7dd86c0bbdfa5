import { afterAll, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";

const LIMIT = 2000;
const object = (properties) => ({ type: "object", properties });
const words = (prefix, count) => Array.from({ length: count }, (_, n) => `${prefix}${n}x`);
const fields = (prefix, count) =>
  Object.fromEntries(
    words(prefix, count).map((name) => [name, { type: "string", description: `Of ${name}d.` }]),
  );
const json = (schema) => ({ content: { "application/json": { schema } } });

const body = object({
  runs: object({
    ...fields("run", 20),
    "state.v2": {
      anyOf: [object({ any_: { type: "array", items: { enum: words("state", 40) } } }), { type: "null" }],
    },
  }),
  description: object({ inner: object(fields("inner", 40)) }),
  target: { oneOf: words("kind", 6).map((kind) => object(fields(kind, 15))) },
  byName: { type: "object", additionalProperties: object(fields("value", 40)) },
  zone: { enum: words("zone", 1000) },
});
const operation = {
  operationId: "filter",
  description: words("prose", 700).join(" "),
  requestBody: json(body),
  responses: { 200: { description: "OK", ...json(object({ id: {}, owner: object(fields("owner", 30)) })) } },
};
const postern = await startPostern({
  "specs/openapi/a.json": openapi("https://api.example.com", { "/filter": { post: operation } }),
  "specs/a.json": {
    specVersion: 1,
    listing: "search",
    defaults: { http: { maxOutputChars: LIMIT } },
    api: { document: "./openapi/a.json", expose: "all" },
  },
});
afterAll(() => postern.close());
const client = await postern.connect("a");
const describe = (part) => client.call("describe_tool", { name: "filter", part });

/** A part's text, with all of its pieces. */
async function read(part) {
  const { isError, content, text } = await describe(part);
  if (isError) throw new Error(text);
  expect(content[0].text.length).toBeLessThanOrEqual(LIMIT);
  const next = /goes on: ask for part "(.+)"/.exec(content[1]?.text ?? "")?.[1];
  return content[0].text + (next ? await read(next) : "");
}

test("following the notes of cuts gives every word of the tool", async () => {
  let all = "";
  const parts = new Set([undefined]);
  for (const part of parts) {
    const text = await read(part);
    all += text;
    for (const [, next] of text.matchAll(/ask for part \\"(.+?)\\"/g)) parts.add(next);
  }
  const wanted = JSON.stringify([operation.description, body]).match(/\w+\dxd?\b/g);
  expect(wanted.filter((word) => !all.includes(word))).toEqual([]);
});

test.each([
  ["runs.state.v2.any_", "state39x"],
  ["requestBody.runs.run19x", "Of run19xd."],
  ["inputSchema.description.inner.inner3x", "Of inner3xd."],
  ["returns.owner", "owner29x"],
])("part %s", async (part, want) => {
  expect(await read(part)).toContain(want);
});

test.each([
  ["rans", 'Did you mean "runs"?'],
  ["returns.somebody", 'There are: "id", "owner".'],
  ["zone:99", "ends with piece"],
])("part %s is refused", async (part, want) => {
  expect(await describe(part)).toMatchObject({ isError: true, text: expect.stringContaining(want) });
});

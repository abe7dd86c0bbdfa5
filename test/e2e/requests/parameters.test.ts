import { describe, expect, test } from "vitest";
import { openApi, serveDocuments, swagger } from "./support.ts";

const VALUES = { string: "blue", array: ["blue", "black"], object: { R: 100, G: 200 } };

// The table of style examples in OpenAPI 3.1.1 and 3.2: a string, an array and an object in each style.
// prettier-ignore
const STYLES = [
  ["path", "simple", false, "blue", "blue,black", "R,100,G,200"],
  ["path", "simple", true, "blue", "blue,black", "R=100,G=200"],
  ["path", "label", false, ".blue", ".blue,black", ".R,100,G,200"],
  ["path", "label", true, ".blue", ".blue.black", ".R=100.G=200"],
  ["path", "matrix", false, ";color=blue", ";color=blue,black", ";color=R,100,G,200"],
  ["path", "matrix", true, ";color=blue", ";color=blue;color=black", ";R=100;G=200"],
  ["query", "form", false, "color=blue", "color=blue,black", "color=R,100,G,200"],
  ["query", "form", true, "color=blue", "color=blue&color=black", "R=100&G=200"],
  ["query", "form", undefined, "color=blue", "color=blue&color=black", "R=100&G=200"],
  ["query", "spaceDelimited", false, null, "color=blue%20black", "color=R%20100%20G%20200"],
  ["query", "spaceDelimited", undefined, null, "color=blue%20black", null],
  ["query", "pipeDelimited", false, null, "color=blue%7Cblack", "color=R%7C100%7CG%7C200"],
  ["query", "pipeDelimited", true, null, "color=blue&color=black", null],
  ["query", "deepObject", true, null, null, "color%5BR%5D=100&color%5BG%5D=200"],
  ["header", "simple", false, "blue", "blue,black", "R,100,G,200"],
  ["header", "simple", true, "blue", "blue,black", "R=100,G=200"],
  ["cookie", "form", false, "color=blue", "color=blue,black", "color=R,100,G,200"],
  ["cookie", "cookie", false, "color=blue", "color=blue,black", "color=R,100,G,200"],
  ["cookie", "cookie", true, "color=blue", "color=blue; color=black", "R=100; G=200"],
];

const styleCases = STYLES.flatMap(([location, style, explode, ...wants]) =>
  Object.entries(VALUES).map(([type, value], index) => [
    `${location}, ${style}, explode ${explode}: ${type}`,
    { in: location, style, explode, schema: { type } },
    value,
    wants[index],
  ]),
).filter(([, , , want]) => want !== null);

const text = { type: "string" };
const list = { type: "array", items: text };
const json = { "application/json": { schema: { type: "object" } } };

// prettier-ignore
const OPENAPI = [
  ...styleCases,
  ["delimiters inside path items", { in: "path", schema: list }, ["a,b", "c/d"], "a%2Cb,c%2Fd"],
  ["delimiters inside query items", { in: "query", explode: false, schema: list }, ["a,b", "c&d"], "color=a%2Cb,c%26d"],
  ["an empty string", { in: "query", schema: text }, "", "color="],
  ["false", { in: "query", schema: { type: "boolean" } }, false, "color=false"],
  ["zero", { in: "path", schema: { type: "integer" } }, 0, "0"],
  ["allowReserved", { in: "query", allowReserved: true, schema: text }, "a/b:c d&e", "color=a/b:c%20d%26e"],
  ["nested deepObject", { in: "query", style: "deepObject", schema: {} }, { a: { b: 1 } }, "color%5Ba%5D%5Bb%5D=1"],
  ["JSON content in a query", { in: "query", content: json }, { a: [1] }, "color=%7B%22a%22%3A%5B1%5D%7D"],
  ["JSON content in a header", { in: "header", content: json }, { a: [1] }, '{"a":[1]}'],
  ["a cookie's own delimiter", { in: "cookie", schema: text }, "a; b=c", "color=a%3B%20b%3Dc"],
  ["a union, as its scalar", { in: "query", schema: { oneOf: [text, list] } }, "a", "color=a"],
  ["a union, as its list", { in: "query", schema: { oneOf: [text, list] } }, ["a", "b"], "color=a&color=b"],
  ["64-bit items", { in: "query", schema: { type: "array", items: { type: "integer", format: "int64" } } }, ["9007199254740993", 1], "color=9007199254740993&color=1"],
];

const SWAGGER = [
  ["query", undefined, "color=blue,black"],
  ["query", "csv", "color=blue,black"],
  ["query", "ssv", "color=blue%20black"],
  ["query", "tsv", "color=blue%09black"],
  ["query", "pipes", "color=blue%7Cblack"],
  ["query", "multi", "color=blue&color=black"],
  ["path", "csv", "blue,black"],
  ["path", "pipes", "blue%7Cblack"],
  ["header", undefined, "blue,black"],
  ["header", "ssv", "blue black"],
].map(([location, collectionFormat, want]) => [
  `${location}, ${collectionFormat}`,
  { in: location, collectionFormat, ...list },
  VALUES.array,
  want,
]);

const pathsFor = (cases) =>
  Object.fromEntries(
    cases.map(([, parameter], index) => [
      parameter.in === "path" ? `/${index}/{color}` : `/${index}`,
      { get: { operationId: `case${index}`, parameters: [{ name: "color", ...parameter }] } },
    ]),
  );

const inherited = {
  "/shelves/{id}": {
    parameters: [
      { name: "id", in: "path", required: true, schema: text },
      { name: "id", in: "header", schema: text },
      { name: "tags", in: "query", required: true, schema: list },
    ],
    get: { operationId: "inherits" },
    delete: {
      operationId: "overrides",
      parameters: [{ name: "tags", in: "query", explode: false, schema: list }],
    },
  },
};

const Filter = { type: "object", properties: { status: text } };
const filters = {
  named: { $ref: "#/components/schemas/Filter" },
  open: { ...Filter, additionalProperties: true },
};
const filtered = {
  "/": {
    get: {
      operationId: "find",
      parameters: Object.entries(filters).map(([name, schema]) => ({
        name,
        in: "query",
        style: "deepObject",
        schema,
      })),
    },
  },
};

const served = serveDocuments({
  filtered: openApi("3.0.3", filtered, { components: { schemas: { Filter } } }),
  openapi: openApi("3.2.0", pathsFor(OPENAPI)),
  swagger: swagger(pathsFor(SWAGGER)),
  inherited: openApi("3.0.3", inherited),
});

const SENT = {
  path: ({ url }) => url.split("/").at(-1),
  query: ({ url }) => url.split("?")[1],
  header: ({ headers }) => headers.color,
  cookie: ({ headers }) => headers.cookie,
};

describe.each([
  ["openapi", OPENAPI],
  ["swagger", SWAGGER],
])("%s", (server, cases) => {
  test.each(cases.map((row, index) => [...row, index]))(
    "%s",
    async (_name, parameter, color, want, index) => {
      const request = await served.sent(server, `case${index}`, { [`${parameter.in}Parameters`]: { color } });
      expect(SENT[parameter.in](request)).toBe(want);
    },
  );
});

describe("path-level parameters", () => {
  const pathParameters = { id: "s1" };
  const all = { pathParameters, headerParameters: { id: "h" }, queryParameters: { tags: ["a", "b"] } };

  test("apply to every operation", async () => {
    const want = { url: "/shelves/s1?tags=a&tags=b", headers: { id: "h" } };
    expect(await served.sent("inherited", "inherits", all)).toMatchObject(want);
    expect(await served.refusal("inherited", "inherits", { pathParameters })).toContain("queryParameters");
  });

  test("give way to an operation's own", async () => {
    expect((await served.sent("inherited", "overrides", all)).url).toBe("/shelves/s1?tags=a,b");
    expect((await served.sent("inherited", "overrides", { pathParameters })).url).toBe("/shelves/s1");
  });
});

test("a misspelt member of a filter is refused, unless its schema takes any", async () => {
  const call = (queryParameters) => ["filtered", "find", { queryParameters }];
  expect(await served.refusal(...call({ named: { stauts: "a" } }))).toContain('Did you mean "status"?');
  expect(await served.refusal(...call({ named: { status: 1 } }))).toContain("must be a string");
  const { url } = await served.sent(...call({ named: { status: "a" }, open: { any: "b" } }));
  expect(decodeURIComponent(url)).toBe("/?named[status]=a&open[any]=b");
});

import { afterAll, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const grid = (outer, inner) => ({
  type: "array",
  collectionFormat: outer,
  items: { type: "array", collectionFormat: inner, items: { type: "integer" } },
});
const inPath = (operationId, style) => ({
  get: { operationId, parameters: [{ name: "v", in: "path", style, schema: { type: "string" } }] },
});
const flat = (document) => ({ specVersion: 1, api: { document, expose: "all", flattenParameters: true } });

const postern = await startPostern({
  "specs/styles.json": flat("openapi/styles.json"),
  "specs/openapi/styles.json": openapi(upstream.url, {
    "/m/{v}": inPath("matrix", "matrix"),
    "/l/{v}": inPath("label", "label"),
    "/file{v}": inPath("ending", "label"),
  }),
  "specs/swagger.json": flat("openapi/swagger.json"),
  "specs/openapi/swagger.json": {
    swagger: "2.0",
    host: upstream.host,
    paths: {
      "/{p}": {
        get: {
          operationId: "grids",
          parameters: [
            { name: "p", in: "path", ...grid("csv", "pipes") },
            { name: "q", in: "query", ...grid("multi", "ssv") },
            { name: "r", in: "query", ...grid("pipes", undefined) },
          ],
        },
      },
    },
  },
  "specs/written.json": {
    specVersion: 1,
    tools: [
      {
        name: "find",
        input: { properties: { v: {} } },
        http: { url: `${upstream.url}/?a={{input.v}}`, query: { b: "{{input.v}}" } },
      },
    ],
  },
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));

const ROWS = [[1, 2], [3]];

test.each([
  ["an empty matrix value", "styles", "matrix", { v: "" }, ["/m/;v"]],
  ["an empty label", "styles", "ending", { v: "" }, ["/file."]],
  ["an empty label that would be a dot segment", "styles", "label", { v: "" }, []],
  ["lists in lists", "swagger", "grids", { p: ROWS, q: ROWS, r: ROWS }, ["/1|2,3?q=1 2&q=3&r=1,2|3"]],
  ["an object in a hand-written query", "written", "find", { v: { k: 1 } }, ['/?a={"k":1}&b={"k":1}']],
])("%s", async (_name, server, tool, input, urls) => {
  await (await postern.connect(server)).call(tool, input);
  expect(upstream.requests.splice(0).map(({ url }) => decodeURIComponent(url))).toEqual(urls);
});

test("a redirect without a Location names no target", async () => {
  upstream.answer = () => ({ status: 302 });
  const { text } = await (await postern.connect("written")).call("find");
  expect(text).toBe("The API answered 302, a redirect that this tool does not follow.");
});

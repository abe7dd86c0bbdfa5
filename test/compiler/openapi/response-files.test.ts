import { expect, test } from "vitest";
import { buildProject } from "../../../src/compiler/build.ts";
import { inProject, openapi } from "../../support/project.ts";

test("a file that only a response refers to need not parse", async () => {
  const content = { "application/json": { schema: { $ref: "broken.yaml" } } };
  const get = { parameters: [{ name: "page", in: "query" }], responses: { 200: { content } } };
  const files = {
    "specs/a.json": { specVersion: 1, listing: "search", api: { document: "openapi/a.json", expose: "all" } },
    "specs/openapi/a.json": openapi("https://api.example.com", { "/things": { get } }),
    "specs/openapi/broken.yaml": "a: [unclosed",
  };
  const { problems } = await inProject(files, (dir) => buildProject(dir));
  expect(problems.all).toEqual([]);
});

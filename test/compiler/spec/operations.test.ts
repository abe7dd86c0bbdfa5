import { describe, expect, test } from "vitest";
import { compile } from "../../support/project.ts";
import { api, curated, document, errorAt, errorsOf } from "./support.ts";

test.each([
  ["a missing document", "api: {document: ./nope.json, expose: all}", 2, /nope\.json does not exist/],
  ["a document in specs/", "api: {document: ./a.yaml, expose: all}", 2, /also be served whole/],
  ["a document on the network", "api: {document: 'https://a.example/x.json', expose: all}", 2, /postern add/],
  [
    "a selector that matches nothing",
    api("  expose:\n    tags:\n      - thingz"),
    6,
    /"thingz" matches none.*"things"/,
  ],
  ["fields with nothing in common", api("  expose: {tags: things, methods: put}"), 4, /matches no operation/],
  ["an unknown operation", curated("getThings", ""), 6, /Did you mean "getThing"/],
])("the error for %s gives its line and cause", async (_name, spec, line, cause) => {
  expect(await errorsOf(spec)).toContainEqual(errorAt(line, cause));
});

describe("expose and exclude", () => {
  test.each([
    ["expose: reads", ["listThings", "getThing", "getOwner"]],
    ["expose: {paths: '/things/**'}", ["listThings", "getThing", "putThing"]],
    ["expose: {paths: '/things/*', methods: [get]}", ["getThing"]],
    [
      "expose: [{tags: things}, {operations: ['put*', 'GET /owners/{ownerId}']}]",
      ["listThings", "putThing", "getOwner"],
    ],
    ["expose: all\n  exclude: reads", ["putThing"]],
    [
      "expose: all\ntools: [{name: mine, operation: 'put /things/{id}'}]",
      ["mine", "listThings", "getThing", "getOwner"],
    ],
  ])("%s", async (written, names) => {
    const { servers } = await compile({
      "specs/a.yaml": `specVersion: 1\n${api(`  ${written}`)}`,
      "specs/openapi/a.json": document,
    });
    expect(servers[0].listed.map(({ name }) => name)).toEqual(names);
  });
});

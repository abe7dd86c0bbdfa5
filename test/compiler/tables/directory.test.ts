import petstore from "@readme/oas-examples/3.0/json/petstore.json" with { type: "json" };
import trainTravel from "@readme/oas-examples/3.1/json/train-travel.json" with { type: "json" };
import { expect, test } from "vitest";
import { buildDirectory } from "../../../src/compiler/tables/directory.ts";
import { tokensOf } from "../../../src/compiler/tables/listing-mode.ts";
import { compile, openapi } from "../../support/project.ts";

const URL = "https://api.example";

async function directoryOf(document) {
  const [server] = (await compile({ "specs/api.json": document })).servers;
  return { server, entries: buildDirectory(server).directory.get("all") };
}

test.each([
  ["Petstore", petstore],
  ["Train Travel", trainTravel],
])("each estimate for %s is within 15% of the tokenizer's count", async (_, document) => {
  const { server, entries } = await directoryOf({ ...document, servers: [{ url: URL }] });
  expect(entries).toHaveLength(server.listed.length);
  for (const [index, [, , , tokens]] of entries.entries()) {
    expect(Math.abs(tokens / (await tokensOf(server.listed[index])) - 1)).toBeLessThan(0.15);
  }
});

test.each([
  [3000, expect.any(Number)],
  [3001, undefined],
])("the cost of an unlisted tool among %i", async (count, want) => {
  const paths = Array.from({ length: count }, (_, index) => [`/t${index}`, { get: { summary: "A thing" } }]);
  const { entries } = await directoryOf(openapi(URL, Object.fromEntries(paths)));
  expect(entries).toHaveLength(count);
  expect(entries[0][3]).toEqual(want);
});

import { expect, test } from "vitest";
import { pagingFacts, pagingLines } from "../../src/cli/project/paging.ts";
import { blocksIn } from "../support/examples.ts";
import { compile, openapi } from "../support/project.ts";
import { errorAt, errorsOf, http } from "./spec/support.ts";

const integer = (name, description = "", rest = {}) => ({
  name,
  in: "query",
  description,
  schema: { type: "integer", ...rest },
});
const text = (name, description = "") => integer(name, description, { type: "string" });
const giving = (properties) => ({ 200: { content: { "application/json": { schema: { properties } } } } });
const LIST = { type: "array" };

async function factsOf(files) {
  const { servers } = await compile(files);
  return pagingFacts(servers[0].tools);
}

test.each([
  ["a page that counts from 1", [integer("page", "page number (1-based)")], { page: "page", first: 1 }],
  ["a page that may be 0", [integer("page", "", { minimum: 0 })], { page: "page" }],
  ["an offset that is a page number", [integer("offset", "The page number.")], { page: "offset" }],
  ["a page offset", [integer("offset", "The page offset: the record to start at.")], { offset: "offset" }],
  ["a page that is a token", [text("page", "A cursor for pagination.")], { cursor: "page" }],
  ["start beside a size", [integer("start"), integer("rows")], { offset: "start", size: "rows" }],
  ["start of a range", [integer("start"), integer("end"), integer("limit")], { size: "limit" }],
  ["an offset in time", [integer("offset", "From UTC, in seconds.")], undefined],
  ["after a date", [text("after", "Only those after this date.")], undefined],
  [
    "a cursor named by its answer",
    [text("token")],
    { cursor: "token", next: "next_token", records: "jobs" },
    giving({ jobs: LIST, next_token: { type: "string" } }),
  ],
])("%s", async (_name, parameters, paging, responses = undefined) => {
  const document = openapi("https://api.example.com", { "/things": { get: { parameters, responses } } });
  expect((await factsOf({ "specs/a.json": document }))[0]?.paging).toEqual(paging);
});

test("check counts the ways, and names the reads that have none", async () => {
  const get = (operationId, parameter) => ({ get: { operationId, parameters: [integer(parameter)] } });
  const paths = { "/a": get("listA", "page"), "/b": get("listB", "page"), "/c": get("listC", "limit") };
  expect(pagingLines(await factsOf({ "specs/a.json": openapi("https://api.example.com", paths) }))).toEqual([
    "Paging: 2 by page (page).",
    expect.stringMatching(/^1 read may have pages.*: listC$/),
  ]);
});

test.each([
  ["pageNumber", 1],
  ["offset", 1],
  ["pageName", 0],
])("%s in a path marks %i read as paged", async (name, count) => {
  const parameters = [{ name, in: "path", required: true, schema: { type: "string" } }];
  const document = openapi("https://api.example.com", { [`/wiki/{${name}}`]: { get: { parameters } } });
  expect(await factsOf({ "specs/a.json": document })).toHaveLength(count);
});

test("the example in docs/paging.md compiles to what it says", async () => {
  const [fact] = await factsOf({ "specs/a.yaml": blocksIn("docs/paging.md", "yaml")[0] });
  expect(fact.paging).toEqual({ cursor: "resume", next: "batch.resume_at", records: "batch.orders" });
});

test.each([
  [`{url: "https://a.example"}`, "{page: p, cursor: c}", /Give one of/],
  [`{url: "https://a.example"}`, "{offset: body.skip}", /A GET has no body/],
  [`{url: "https://a.example?p=1"}`, "{page: p}", /fixes this parameter/],
  [`{url: "https://a.example", method: POST}`, "{page: p}", /Only a read has pages/],
])("%s with paging %s is an error", async (request, paging, cause) => {
  expect(await errorsOf(http(request, `    paging: ${paging}`))).toEqual([errorAt(6, cause)]);
});

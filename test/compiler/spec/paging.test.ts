import { expect, test } from "vitest";
import { pagingAsWritten } from "../../../src/compiler/spec/paging/written.ts";
import { errorAt, http, problemsOf, URL_A } from "./support.ts";

const problemsWith = (paging) => problemsOf(http(URL_A, `    paging: ${JSON.stringify(paging)}`));

test.each([
  "$.meta.next",
  "/meta/next",
  ".meta.next",
  "body.meta.next",
  "headers.X-Next",
  "links[0].href",
  "@odata.nextLink",
  "{{response.next}}",
])("next: %s, which would end a list at its first page, is an error", async (next) => {
  expect(await problemsWith({ cursor: "c", next })).toEqual([errorAt(6, /not a place in the response/)]);
});

test.each(["meta.next", "$next", "response.next", "header.X-Next", ["body", "next"]].map((each) => [each]))(
  "next: %j builds",
  async (next) => expect(await problemsWith({ cursor: "c", next })).toEqual([]),
);

test.each([{ cursor: "header.X-Cursor" }, { page: "{{input.page}}" }, { offset: "?skip" }, { size: "100" }])(
  "%j names no parameter",
  async (paging) =>
    expect(await problemsWith(paging)).toEqual([errorAt(6, /takes a query parameter's name/)]),
);

test.each([
  [["meta", "next"], "meta.next"],
  [
    ["body", "next"],
    ["body", "next"],
  ],
  [
    ["header", "next"],
    ["header", "next"],
  ],
  [["@odata.nextLink"], ["@odata.nextLink"]],
  ["x-next", "header.x-next"],
])("the place %j is shown as a spec would write it", (next, shown) => {
  expect(pagingAsWritten({ by: "url", next }).next).toEqual(shown);
});

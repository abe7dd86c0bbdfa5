import { expect, test } from "vitest";
import { pagingAsWritten } from "../../../src/compiler/spec/paging/written.ts";
import { openapi } from "../../support/project.ts";
import { api, curated, errorAt, http, problemsOf, URL_A } from "./support.ts";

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

const object = (properties) => ({ type: "object", properties });
const schema = object({ orders: { type: "array" }, batch: object({ resume_at: { type: "string" } }) });
const responses = { 200: { description: "", content: { "application/json": { schema } } } };
const files = {
  "specs/openapi/a.json": openapi("https://api.example.com", {
    "/orders": { get: { operationId: "listOrders", responses } },
    "/owners": { get: { operationId: "listOwners" } },
  }),
};

test.each([
  [{ next: "batch.resumeAt" }, [`no "resumeAt" there. Did you mean "resume_at"?`]],
  [{ next: "bach.resume_at" }, [`no "bach" there. Did you mean "batch"?`]],
  [{ records: "order" }, [`no "order" there. Did you mean "orders"?`]],
  [{ next: "batch.resume_at", records: "orders" }, []],
  [{ next: "batch.undocumented", total: "header.Batch" }, []],
])("%j is compared with the document's response", async (places, warnings) => {
  const paging = `paging: ${JSON.stringify({ cursor: "c", ...places })}`;
  for (const spec of [curated("listOrders", paging), api(`  expose: all\n  ${paging}`)]) {
    expect(await problemsOf(spec, files)).toMatchObject(
      warnings.map((words) => ({ severity: "warning", message: expect.stringContaining(words) })),
    );
  }
});

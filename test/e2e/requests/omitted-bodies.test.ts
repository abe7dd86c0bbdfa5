import { expect, test } from "vitest";
import { object } from "../../compiler/schema/normalised.ts";
import { openApi, serveDocuments } from "./support.ts";

const text = { type: "string" };
const named = object({ name: text });
const listed = object({ ids: { type: "array", items: text } });
const needsName = object({ name: text }, { required: ["name"] });

const CASES = [
  ["createFork", "post", "/repos/{id}/forks", listed, "{}"],
  ["cancelOrder", "post", "/orders/{id}/cancel", named, "{}"],
  ["editOrder", "patch", "/orders/{id}", listed, "{}"],
  ["createJob", "post", "/jobs/{id}", { anyOf: [named, { type: "null" }] }, "{}"],
  ["setTopics", "put", "/repos/{id}/topics", listed, ""],
  ["deleteRepo", "delete", "/repos/{id}", named, ""],
  ["deleteRuns", "post", "/projects/{id}/bulk_delete", listed, ""],
  ["purgeRuns", "post", "/projects/{id}/runs/purge", named, ""],
  ["createTag", "post", "/repos/{id}/tags", needsName, ""],
  ["createHook", "post", "/repos/{id}/hooks", { oneOf: [needsName, { ...listed, required: ["ids"] }] }, ""],
  ["createLabels", "post", "/repos/{id}/labels", { type: "array", items: text }, ""],
];
const paths = CASES.map(([operationId, method, path, schema]) => [
  path,
  { [method]: { operationId, requestBody: { content: { "application/json": { schema } } } } },
]);
const { sent } = serveDocuments({ a: openApi("3.1.0", Object.fromEntries(paths)) });
const pathParameters = { id: "1" };

test.each(CASES)(
  "%s, a %s of %s, with its optional body left out",
  async (tool, _method, _path, _schema, want) => {
    const { body, headers } = await sent("a", tool, { pathParameters });
    expect([body, headers["content-type"]]).toEqual([want, want ? "application/json" : undefined]);
  },
);

test("a caller may give the empty object itself", async () => {
  expect((await sent("a", "setTopics", { pathParameters, requestBody: {} })).body).toBe("{}");
});

import { expect, test } from "vitest";
import { suggestPathRules } from "../../../src/compiler/openapi/path-rules.ts";
import { withoutRouterNotation } from "../../../src/compiler/openapi/router-notation.ts";
import { asMeant, noteOnChoices } from "../../../src/compiler/schema/generators.ts";

test.each([
  [String.raw`/a/{id:\d{4}}/b`, "/a/{id}/b"],
  ["/a/{id:int?}", "/a/{id}"],
  ["/a/{id:path}", "/a/{+id}"],
  ["/a/{id...}", "/a/{+id}"],
  ["/v1/{id=shelves/*}:undelete", "/v1/{+id}:undelete"],
  ["/a/<path:id>", "/a/{+id}"],
  ["/a/:id/:batch", "/a/{id}/:batch"],
  ["/a/{dc:id}{?q}", "/a/{dc:id}{?q}"],
])("%s is %s", (written, path) => {
  expect(withoutRouterNotation(written, new Set(["id", "dc:id"]))).toBe(path);
});

test.each([
  ["/contents/{path}", "", "", { "path.path": { slashes: true, allowEmpty: true } }],
  ["/raw/{filepath}/x", "", "", { "path.filepath": { slashes: true } }],
  ["/files/{file_path}", "URL-encoded path", "", {}],
  ["/v1/{name}:cancel", "", "https://run.googleapis.com", { "path.name": { slashes: true } }],
  ["/v2/{topic}", "Format: projects/{project}/topics/{topic}", "", { "path.topic": { slashes: true } }],
  ["/v1/{name}", "", "https://api.example.com", {}],
])("the rules suggested for %s (%s) at %s", (path, description, serverUrl, rules) => {
  const parameters = [{ in: "path", name: /\{(\w+)/.exec(path)[1], schema: { description } }];
  expect(suggestPathRules({ operations: [{ method: "GET", path, serverUrl, parameters }] })).toEqual(rules);
});

test.each([
  [{ type: "object", example: 3 }, ["number", "object"]],
  [{ type: "object", example: '{"a":1}' }, "object"],
  [{ type: "object", example: "a", properties: { a: {} } }, "object"],
  [{ "x-kubernetes-int-or-string": true }, ["integer", "string"]],
])("%j has the type %j", (raw, type) => {
  expect(asMeant(raw).type).toEqual(type);
});

test.each([
  [{ enum: [1, 2], "x-enum-varnames": ["Low", "High"] }, "1 = Low, 2 = High."],
  [{ enum: [1], "x-ms-enum": { values: [{ value: 1, name: "Low" }] } }, "1 = Low."],
  [{ "x-extensible-enum": ["a"] }, 'Known values: "a".'],
  [{ enum: ["low"], "x-enum-varnames": ["Low"] }, undefined],
])("%j is explained as %j", (raw, note) => {
  expect(noteOnChoices(raw)).toBe(note);
});

import { expect, test } from "vitest";
import { applyOverlays } from "../../../src/compiler/openapi/overlay.ts";
import { Problems } from "../../../src/compiler/source/problems.ts";
import { parseSource } from "../../../src/compiler/source/read.ts";
import { loadFiles } from "./support.ts";

function apply(text, ...actions) {
  const problems = new Problems();
  const document = parseSource("api.yaml", text, problems);
  const overlay = parseSource(
    "overlay.yaml",
    `overlay: 1.1.0\nactions:\n${actions.map((action) => `- ${action}\n`).join("")}`,
    problems,
  );
  return { data: applyOverlays(document, [overlay], problems).data, problems: problems.all };
}

test.each([
  [
    "objects merge and lists grow",
    "a: {b: {c: 1}, l: [1]}",
    "{target: $.a, update: {b: {d: 2}, l: [2]}}",
    { a: { b: { c: 1, d: 2 }, l: [1, 2] } },
  ],
  ["the root", "a: 1", "{target: $, update: {b: 2}}", { a: 1, b: 2 }],
  ["a list gains an item", "l: [1]", "{target: $.l, update: {a: 1}}", { l: [1, { a: 1 }] }],
  ["a scalar is replaced", "a: 1", "{target: $.a, update: 2}", { a: 2 }],
  ["several items go", "l: [1, 5, 6, 2]", "{target: '$.l[?@ > 4]', remove: true}", { l: [1, 2] }],
  ["an item matched twice goes once", "l: [1, 2]", "{target: '$.l[0,0]', remove: true}", { l: [2] }],
  ["a key with a quote", `{"it's\\\\": 1, b: 2}`, "{target: '$[?@ == 1]', remove: true}", { b: 2 }],
  ["a copy", "a: {x: 1}\nb: {y: 2}", "{target: $.b, copy: $.a}", { a: { x: 1 }, b: { x: 1, y: 2 } }],
  ["an alias is left alone", "a: &a {x: 1}\nb: *a", "{target: $.a.x, remove: true}", { a: {}, b: { x: 1 } }],
  [
    "__proto__ is an ordinary key",
    "a: {}",
    "{target: $.a, update: {__proto__: {x: 1}}}",
    JSON.parse('{"a": {"__proto__": {"x": 1}}}'),
  ],
])("%s", (_, document, action, data) => {
  expect(apply(document, action)).toEqual({ data, problems: [] });
});

test.each([
  ["{target: $.b, remove: true}", "matches nothing"],
  ["{target: '$.a[', remove: true}", "RFC 9535"],
  ["{target: $.a}", '"update", "copy" or "remove'],
  ["{update: {}}", '"target" must be'],
  ["{target: $, remove: true}", "whole document"],
  ["{target: $.a, update: 1}", "with an object"],
  ["{target: $.a, copy: $..*}", "must match one value"],
])("%s is an error at its line", (action, cause) => {
  const { problems } = apply("a: {x: 1}", "{target: $.a.x, update: 2}", action);
  expect(problems).toEqual([
    { severity: "error", file: "overlay.yaml", line: 4, message: expect.stringContaining(cause) },
  ]);
});

test("overlays apply in order before the document is read", async () => {
  const files = {
    "specs/api.yaml": "openapi: 3.1.0\npaths: {/a: {get: {}, delete: {}}}",
    "one.yaml":
      "actions: [{target: $.paths.*.get, update: {operationId: one}}, {target: $..delete, remove: true}]",
    "two.yaml":
      "actions: [{target: $..operationId, update: two}, {target: $, update: {servers: [{url: 'https://a.example'}]}}]",
  };
  const { api } = await loadFiles(files, ["one.yaml", "two.yaml"]);
  expect(api.operations).toMatchObject([{ toolName: "two", serverUrl: "https://a.example" }]);
});

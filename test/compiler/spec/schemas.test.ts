import { expect, test } from "vitest";
import { errorAt, errorsOf, input } from "./support.ts";

test.each([
  ["a lookahead", input(`{properties: {a: {pattern: "^(?=a)"}}}`), 5, /linear time/],
  ["a misspelt keyword", input("{properties: {a: {maxlength: 3}}}"), 5, /Did you mean "maxLength"/],
  ["a remote $ref", input(`{properties: {a: {$ref: "https://a.example/s"}}}`), 5, /Only local references/],
  [
    "a $ref to itself",
    input(`{properties: {a: {$ref: "#/$defs/a"}}, $defs: {a: {allOf: [{$ref: "#/$defs/a"}]}}}`),
    5,
    /leads back to itself/,
  ],
  ["an input that is no object", input("{type: string}"), 5, /type: object/],
  [
    "a cycle through two definitions",
    input(
      `\n      $ref: "#/$defs/a"\n      $defs:\n        a: {$ref: "#/$defs/b"}\n        b: {not: {$ref: "#/$defs/a"}}`,
    ),
    9,
    /"#\/\$defs\/a" leads back to itself/,
  ],
])("the error for %s gives its line and cause", async (_name, spec, line, cause) => {
  expect(await errorsOf(spec)).toContainEqual(errorAt(line, cause));
});

import { expect, test } from "vitest";
import { errorAt, errorsOf, http, URL_A } from "./support.ts";

test.each([
  [
    "an unset variable",
    http(URL_A, "    output: {select: 'let $a = b in [$a, $id]'}"),
    6,
    /JMESPath variable \$id/,
  ],
  ["bad JMESPath", http(URL_A, "    output: {select: 'a.['}"), 6, /not valid JMESPath/],
  [
    "an unknown function",
    http(URL_A, "    output: {select: 'items[].lenght(@)'}"),
    6,
    /lenght\(\).*"length"/,
  ],
  [
    "an inherited function",
    http(URL_A, "    output: {select: 'toString(@)'}"),
    6,
    /Unknown JMESPath function/,
  ],
  [
    "a function short of arguments",
    http(URL_A, "    output: {select: 'join(@)'}"),
    6,
    /cannot take 1 argument/,
  ],
])("the error for %s gives its line and cause", async (_name, spec, line, cause) => {
  expect(await errorsOf(spec)).toContainEqual(errorAt(line, cause));
});

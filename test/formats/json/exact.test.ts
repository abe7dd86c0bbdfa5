import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseExact } from "../../../src/formats/json/exact.ts";
import { measureJson } from "../../../src/formats/json/measure.ts";

const ID = "9223372036854775807";

test.each([
  { given: "a number alone", text: `-${ID}` },
  { given: "neighbours", text: `[${ID},${ID}1,{"a":${ID}.5e-3}]` },
  { given: "an exponent out of range", text: `{"a":1e400,"b":1.5E-400}` },
  { given: "digits inside a string too", text: `["a,${ID},b",${ID}]` },
  { given: "JSON inside a string", text: JSON.stringify([`{"id":${ID}}`]) },
  { given: "a string that starts with NUL", text: `["\\u0000${ID}",${ID}]` },
  { given: "a field named __proto__", text: `{"__proto__":{"id":${ID}}}` },
])("$given is written back as it came", ({ text }) => {
  expect(JSON.stringify(parseExact(text))).toBe(text);
});

test.each([`{"a":1,${ID}:2}`, `[0${ID}]`, `[${ID}.1.1]`, `[${ID}`])("%s is not JSON", (text) => {
  expect(() => parseExact(text)).toThrow(SyntaxError);
});

test("no mix of strings and long numbers changes, in any layout", async () => {
  const digits = fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }).map(String);
  const text = fc.array(fc.oneof(digits, fc.constantFrom(...`,:[]} "\\\0`))).map((parts) => parts.join(""));
  const items = fc.array(
    fc.oneof(digits.map(JSON.rawJSON), text, fc.double({ noNaN: true, noDefaultInfinity: true })),
  );
  const survives = (value, indent) =>
    expect(JSON.stringify(parseExact(JSON.stringify(value, null, indent)))).toBe(JSON.stringify(value));
  await fc.assert(
    fc.property(items, fc.nat(2), (value, indent) => void survives(value, indent)),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  { text: `1`, want: { values: 1, depth: 0 } },
  { text: `{"a":[1,2],"b":3}`, want: { values: 5, depth: 2 } },
  { text: `["[[,\\"[[,\\\\",1]`, want: { values: 3, depth: 1 } },
])("$text measures $want", ({ text, want }) => {
  expect(measureJson(text)).toEqual(want);
});

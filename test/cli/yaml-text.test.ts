import * as fc from "fast-check";
import { expect, test } from "vitest";
import { inline } from "../../src/cli/files/yaml-text.ts";
import { Problems } from "../../src/compiler/source/problems.ts";
import { parseSource } from "../../src/compiler/source/read.ts";

test("any text, written on one line, reads back as itself", async () => {
  const lookalikes = fc.constantFrom(
    "null",
    "True",
    "1e3",
    "0x1f",
    "007",
    ".inf",
    "2027-01-01",
    "1_000",
    "...",
    "no",
  );
  const text = fc.oneof(lookalikes, fc.string(), fc.string({ unit: "binary" }));
  await fc.assert(
    fc.property(text, (value) => {
      const written = `a: ${inline({ list: [value] })}`;
      expect(written).not.toMatch(/[\p{Cc}\u2028\u2029]/u);
      expect(parseSource("a.yaml", written, new Problems())?.data).toEqual({ a: { list: [value] } });
    }),
    { seed: 1, numRuns: 300 },
  );
});

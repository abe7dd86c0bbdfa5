import * as fc from "fast-check";
import { expect, test } from "vitest";
import { shorten } from "../../../src/formats/json/shorten.ts";

test("shortened JSON is valid and within its limit, and says so whenever it differs", async () => {
  await fc.assert(
    fc.property(
      fc.jsonValue({ depthSize: "large", stringUnit: "binary" }),
      fc.integer({ min: 10, max: 400 }),
      (value, limit) => {
        const { text, cuts } = shorten(value, limit);
        expect(text.length).toBeLessThanOrEqual(limit);
        expect(JSON.stringify(JSON.parse(text)) !== JSON.stringify(value)).toBe(cuts.length > 0);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { addCalls, excessesOf, forgetExpired, noUsage } from "../../../src/runtime/limits/usage.ts";

test("no window of 60 s holds more than the limit, and the wait that is named is enough", async () => {
  const gaps = fc.array(fc.oneof(fc.nat(1500), fc.nat(61_000)), { maxLength: 80, size: "max" });
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 6 }), gaps, (perMinute, steps) => {
      const usage = noUsage();
      const admitted = [];
      let now = 0;
      for (const step of steps) {
        forgetExpired(usage, (now += step));
        const [excess] = excessesOf(usage, { perMinute }, now);
        const later = structuredClone(usage);
        forgetExpired(later, now + (excess?.retryInMs ?? 0));
        expect(excessesOf(later, { perMinute }, now)).toEqual([]);
        if (excess) continue;
        addCalls(usage, now, 1);
        admitted.push(now);
        expect(admitted.filter((at) => at > now - 60_000).length).toBeLessThanOrEqual(perMinute);
      }
    }),
    { seed: 1 },
  );
});

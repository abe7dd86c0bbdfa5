import { expect, test } from "vitest";
import { TRIALS } from "../../../bench/stress/trials.ts";

// The quick part of `npm run stress`. Growth is left out, because it is timed.
test.each([
  { trial: "upstreams", want: /^\d+ faults/ },
  { trial: "requests", want: /^\d+ refused/ },
  { trial: "memory", want: /^served of 12 at once/ },
  { trial: "scripts", want: /^the slowest runaway/ },
  { trial: "script-writes", want: /^\d+ scripts at once/ },
  { trial: "mixed", want: /^\d+ calls from 5 keys/ },
  { trial: "specs", want: /^\d+ files/ },
  { trial: "fuzz", want: /^\d+ inputs/ },
])("the $trial trial finds no breach", { timeout: 180_000 }, async ({ trial, want }) => {
  expect(await TRIALS[trial]("quick")).toMatch(want);
});

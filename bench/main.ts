// Postern beside the floor, the stock recipe and a peer. docs/performance.md has the method.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import type { Row } from "./harness/statistics.ts";
import { startApi } from "./speed/api.ts";
import { measureBuilds } from "./speed/build.ts";
import { casesFor } from "./speed/cases.ts";
import { measureFirst, measureStart } from "./speed/cold.ts";
import { RATIOS, ratiosOf } from "./speed/ratios.ts";
import { measureRoundTrips } from "./speed/round-trips.ts";
import { measureWarm } from "./speed/warm.ts";
import { benchSse } from "./sse/sessions.ts";

const { values: flags } = parseArgs({
  options: {
    json: { type: "boolean" },
    only: { type: "string" },
    rounds: { type: "string", default: "7" },
  },
});
const rounds = Number(flags.rounds);
const api = await startApi();
const cases = casesFor(api.url);

const GROUPS: Record<string, () => Promise<Row[]>> = {
  calls: () => measureWarm(cases.calls, rounds),
  lists: () => measureWarm(cases.lists, rounds),
  search: () => measureWarm(cases.search, rounds),
  scripts: () => measureWarm(cases.scripts, rounds),
  scale: () => measureWarm(cases.scale, rounds),
  doors: () => measureWarm(cases.doors, rounds),
  sse: benchSse,
  responses: () => measureWarm(cases.responses, rounds),
  start: () => measureStart(cases.start, rounds),
  first: () => measureFirst(cases.first, rounds),
  trips: () => measureRoundTrips(api.url),
  build: () => measureBuilds(api.url),
};

const chosen = flags.only?.split(",") ?? Object.keys(GROUPS);
if (!(rounds >= 1) || !chosen.every((name) => Object.hasOwn(GROUPS, name))) {
  console.error(`Usage: npm run bench -- [--json] [--rounds <n>] [--only ${Object.keys(GROUPS).join(",")}]`);
  process.exit(2);
}

const rows: Row[] = [];
for (const [name, measure] of Object.entries(GROUPS)) {
  if (!chosen.includes(name)) continue;
  console.error(`Measuring ${name}...`);
  for (const row of await measure()) rows.push({ ...row, value: Number(row.value.toPrecision(4)) });
}

const report = {
  ratios: ratiosOf(rows),
  ratios2026: ratiosOf(rows, "2026 "),
  machine: `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`,
  rows,
};

if (flags.json) {
  console.log(JSON.stringify(report, null, 2));
} else {
  console.log(`${report.machine}\n`);
  for (const { name, value, unit } of rows)
    console.log(`${name.padEnd(52)}${String(value).padStart(8)} ${unit}`);
  console.log();
  const modern = report.ratios2026;
  for (const [name, ratio] of Object.entries(report.ratios)) {
    const atMost = RATIOS[name]?.atMost;
    const verdict = atMost ? `at most ${atMost}: ${ratio <= atMost ? "met" : "MISSED"}` : "";
    const beside = modern[name] ? `2026-07-28: ${modern[name]}` : "";
    console.log(`${name.padEnd(20)}${String(ratio).padEnd(8)}${verdict.padEnd(22)}${beside}`);
  }
}
api.close();

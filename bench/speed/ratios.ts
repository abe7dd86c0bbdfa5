import type { Row } from "../harness/statistics.ts";

interface Ratio {
  /** The names of the rows that it divides. */
  ours: string;
  other: string;
  /** How many calls our row holds, where the other's holds one. */
  calls?: number;
  atMost?: number;
}

export const RATIOS: Record<string, Ratio> = {
  callLargeVsPeer: { ours: "call, GitHub", other: "call, peer", atMost: 0.65 },
  call2026VsPeer: { ours: "2026 call, GitHub", other: "call, peer", atMost: 0.65 },
  scriptCallVsPeer: {
    ours: "script of 50 calls",
    other: "call, peer, beside scripts",
    calls: 50,
    atMost: 0.5,
  },
  scriptVsExecutor: { ours: "script of 3 pages and 20 writes", other: "the same in executor", atMost: 0.5 },
  firstCallVsFloor: { ours: "first call_read_tool", other: "first call, floor", atMost: 4 },
  exactIdsVsPlain: {
    ours: "1 MB, select and redact, 64-bit ids",
    other: "1 MB, select and redact",
    atMost: 1.5,
  },
  limitedVsUnlimited: { ours: "call, Petstore, limits on", other: "call, Petstore", atMost: 1.5 },
  callLargeVsSmall: { ours: "call, GitHub", other: "call, Petstore", atMost: 1.15 },
  listVsPeer: { ours: "list, GitHub", other: "list, peer", atMost: 0.15 },
  coldVsPeer: { ours: "start to first answer, GitHub", other: "start to first answer, peer", atMost: 0.25 },
  callSmallVsStock: { ours: "call, Petstore", other: "call, stock with 19 tools" },
  callLargeVsStock: { ours: "call, GitHub", other: "call, stock with 1,234 tools" },
  callSmallVsFloor: { ours: "call, Petstore", other: "call, floor" },
};

/** Those whose rows were measured. In the 2026 era, a side that does not speak it keeps its 2025 figure. */
export function ratiosOf(rows: Row[], eraPrefix = ""): Record<string, number> {
  const valueOf = (name: string) => rows.find((row) => row.name === name)?.value;
  const entries = Object.entries(RATIOS).flatMap(([name, { calls = 1, ...sides }]) => {
    const ours = valueOf(eraPrefix + sides.ours);
    const other = valueOf(eraPrefix + sides.other) ?? valueOf(sides.other);
    return ours && other ? [[name, Number((ours / calls / other).toPrecision(3))]] : [];
  });
  return Object.fromEntries(entries);
}

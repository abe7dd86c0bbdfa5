import type { Row } from "../harness/statistics.ts";

type Ratio = [ours: string, other: string, atMost?: number];

/** By the names of the rows that they divide. */
export const TARGETS: Record<string, Ratio> = {
  callSmallVsStock: ["call, Petstore", "call, stock with 19 tools", 0.5],
  callLargeVsStock: ["call, GitHub", "call, stock with 1,234 tools", 0.1],
  callLargeVsPeer: ["call, GitHub", "call, peer", 0.5],
  callLargeVsSmall: ["call, GitHub", "call, Petstore", 1.1],
  listVsPeer: ["list, GitHub", "list, peer", 0.5],
  coldVsPeer: ["start to first answer, GitHub", "start to first answer, peer", 0.25],
  limitedVsUnlimited: ["call, Petstore, limits on", "call, Petstore", 1.5],
};

export const FLOOR: Record<string, Ratio> = { callSmallVsFloor: ["call, Petstore", "call, floor"] };

/** Those whose rows were measured. In the 2026 era, a side that does not speak it keeps its 2025 figure. */
export function ratiosOf(ratios: Record<string, Ratio>, rows: Row[], eraPrefix = ""): Record<string, number> {
  const valueOf = (name: string) => rows.find((row) => row.name === name)?.value;
  const entries = Object.entries(ratios).flatMap(([name, [oursName, otherName]]) => {
    const ours = valueOf(eraPrefix + oursName);
    const other = valueOf(eraPrefix + otherName) ?? valueOf(otherName);
    return ours && other ? [[name, Number((ours / other).toPrecision(3))]] : [];
  });
  return Object.fromEntries(entries);
}

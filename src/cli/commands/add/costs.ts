import { counted } from "../../../formats/text/format.ts";
import { listAll } from "../../../compiler/tables/listing.ts";
import { type ListedServer, tokensOf } from "../../../compiler/tables/listing-mode.ts";
import { table, withProgress } from "../../terminal/output.ts";

/** What an operation would cost in a tool list. */
export interface Cost {
  name: string;
  operation: string;
  tags: string[];
  writes: boolean;
  tokens: number;
}

export const costsOf = (server: ListedServer): Promise<Cost[]> =>
  withProgress("Counting tokens…", async () => {
    const tokens = await Promise.all(listAll(server).map(tokensOf));
    return server.tools.map(({ tool, tags }, index) => ({
      name: tool.name,
      operation: tool.operation ?? tool.name,
      tags,
      writes: !tool.annotations.readOnlyHint,
      tokens: tokens[index] ?? 0,
    }));
  });

export const totalOf = (costs: Cost[]): string =>
  `${counted(costs.length, "tool")}, ${counted(
    costs.reduce((sum, { tokens }) => sum + tokens, 0),
    "token",
  )}`;

export function byTag(costs: Cost[]): [tag: string, costs: Cost[]][] {
  const tagged = costs.flatMap((cost) => cost.tags.map((tag) => ({ tag, cost })));
  return [...Map.groupBy(tagged, ({ tag }) => tag)].map(([tag, group]) => [
    tag,
    group.map(({ cost }) => cost),
  ]);
}

export const readsOf = (costs: Cost[]): Cost[] => costs.filter(({ writes }) => !writes);

export function costTables(costs: Cost[]): string {
  const tags = byTag(costs).map(([tag, group]) => [tag, totalOf(readsOf(group)), totalOf(group)]);
  const operations = costs.map(({ name, operation, writes, tokens }) => [
    name,
    String(tokens),
    writes ? "writes" : "reads",
    operation,
  ]);
  return [
    table([["Operation", "Tokens"], ...operations]),
    table([["Tag", "Reads", "With writes"], ...tags, ["(all)", totalOf(readsOf(costs)), totalOf(costs)]]),
  ].join("\n\n");
}

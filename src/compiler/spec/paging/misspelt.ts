import type { PagingPlan } from "../../../catalog/paging.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import type { Operation } from "../../openapi/api.ts";
import type { SourceNode } from "../../source/source-node.ts";
import { FIELD_KEYS } from "./written.ts";

/**
 * A misspelt `next` finds nothing, and so ends a list at its first page. Documents often leave paging fields out, so
 * only a name that is close to a documented one gets a warning.
 */
export function warnOfMisspeltFields(
  plan: Partial<PagingPlan>,
  operations: Operation[],
  node: SourceNode,
): void {
  let documented: string[][] | undefined;
  for (const key of FIELD_KEYS) {
    const path = plan[key];
    if (!Array.isArray(path)) continue;
    documented ??= operations.flatMap((operation) => {
      const { lists, scalars } = operation.outlineResponse();
      return [...lists, ...scalars];
    });
    const misspelling = misspellingIn(path, documented);
    if (misspelling) node.at(key).warn(misspelling);
  }
}

function misspellingIn([name, ...rest]: string[], documented: string[][]): string | undefined {
  if (name === undefined) return undefined;
  const below = documented.filter(([first]) => first === name).map((path) => path.slice(1));
  if (below.length > 0) return misspellingIn(rest, below);
  const hint = didYouMean(name, [...new Set(documented.flatMap((path) => path[0] ?? []))]);
  return hint ? `The document's response has no "${name}" there.${hint}` : undefined;
}

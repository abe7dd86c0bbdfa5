import type { Hints } from "../../../catalog/tool.ts";
import type { Api, Operation, SkippedOperation } from "../../openapi/api.ts";
import { restated } from "../../openapi/hints.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { ApiSpec } from "../file/format.ts";
import { selectOperations } from "./selectors.ts";

/** Applied in this order, so that where two overlap the safer one wins. */
const OVERRIDES = [
  ["reads", { readOnlyHint: true }],
  ["writes", { readOnlyHint: false }],
  ["nonDestructive", { destructiveHint: false }],
  ["destructive", { destructiveHint: true }],
] as const satisfies [keyof ApiSpec, Partial<Hints>][];

/** Applies `api.reads`, `writes`, `nonDestructive` and `destructive` to the operations' hints. */
export function withHintOverrides(api: Api, written: ApiSpec, node: SourceNode): Api {
  let { operations } = api;
  for (const [key, hints] of OVERRIDES) {
    const selectors = written[key];
    if (!selectors) continue;
    const isForWrites = "destructiveHint" in hints;
    const all = [...operations, ...api.skipped];
    const selected = selectOperations(selectors, node.at(key), all, isForWrites ? checkHasWrite : undefined);
    operations = operations.map((each) =>
      selected.has(each) && !(isForWrites && each.hints.readOnlyHint) ? restated(each, hints) : each,
    );
  }
  // A wide glob can take in more than was meant.
  const unlikely = operations.find(
    ({ method, hints }, index) =>
      /^(?:PUT|PATCH|DELETE)$/.test(method) &&
      hints.readOnlyHint &&
      !api.operations[index]?.hints.readOnlyHint,
  );
  if (unlikely)
    node.at("reads").warn(`This makes a read of ${unlikely.label}, so a read-only key may call it.`);
  return { ...api, operations };
}

/** `destructive` and `nonDestructive` ignore reads, so an entry that matches only reads is a mistake. */
function checkHasWrite(matched: (Operation | SkippedOperation)[], entry: SourceNode): void {
  const [first] = matched;
  if (first && matched.every((each) => "hints" in each && each.hints.readOnlyHint))
    entry.error(`This entry matches only reads. If ${first.label} writes, name it under api.writes too.`);
}

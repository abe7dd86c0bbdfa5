import type { CompiledTool, InferredHints } from "../../types/compiled.ts";
import type { Operation } from "../../openapi/api.ts";
import { guessesOf, isLikelyRead } from "../../openapi/hints.ts";

/** Includes operations that are not served, since an inferred hint may be why `expose: reads` left one out. */
export function inferredHintsOf(chosen: CompiledTool[], operations: Operation[]): InferredHints {
  const curated = new Set(chosen.map(({ tool }) => tool.operation));
  const all = [
    ...chosen.map(({ tool: { name, operation }, guesses }) => ({ name, operation, ...guesses })),
    ...operations
      .filter(({ label }) => !curated.has(label))
      .map((each) => ({ name: each.toolName, operation: each.label, ...guessesOf(each) })),
  ];
  const those = (guess: "acts" | "onlyCreates") =>
    all.filter((each) => each[guess]).map(({ name, operation }) => ({ name, operation }));
  return { acts: those("acts"), onlyCreates: those("onlyCreates") };
}

export const likelyReadsOf = (operations: Operation[]): string[] =>
  operations.filter(isLikelyRead).map(({ label }) => label);

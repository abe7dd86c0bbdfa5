import { listTool } from "./tool.ts";
import type { Definitions } from "../../formats/json-schema/schema.ts";
import type { ListedTool, Tool } from "../../catalog/tool.ts";

/** The table that the console lists tools from: one record, under `WHOLE`, of `DirectoryEntry`s. */
export const DIRECTORY_TABLE = "directory";

export const TRAITS = { readOnly: 1, destructive: 2, idempotent: 4, guarded: 8 } as const;

/** A tuple, because there may be tens of thousands. `traits` is a sum of `TRAITS`. */
export type DirectoryEntry = [name: string, summary: string, traits: number, tokens?: number];

export function traitsOf({ annotations, confirm }: Tool): number {
  return (
    (annotations.readOnlyHint ? TRAITS.readOnly : 0) +
    (annotations.destructiveHint ? TRAITS.destructive : 0) +
    (annotations.idempotentHint ? TRAITS.idempotent : 0) +
    (confirm ? TRAITS.guarded : 0)
  );
}

/** A tool, roughly as `describe_tool` gives it by default. */
export const describedTool = (tool: Tool, definitions: Definitions): ListedTool =>
  listTool(tool, definitions, { maxChars: 20_000 });

/** A word, three digits, a run of punctuation or a letter beyond the alphabets is about one token. */
const PIECE = /[A-Z]?[a-z]+|[A-Z]+|\d{1,3}|[!-/:-@[-^`{-~]{1,4}|[\u0080-\u07ff]{1,3}|[\u0800-\uffff]/g;
const PIECES_PER_TOKEN = 0.97;

/** Close to the o200k count, without the tokenizer, which is slow to load and too large for the Worker. */
export function estimateTokens(tools: ListedTool | ListedTool[]): number {
  return Math.round((JSON.stringify(tools).match(PIECE)?.length ?? 0) / PIECES_PER_TOKEN);
}

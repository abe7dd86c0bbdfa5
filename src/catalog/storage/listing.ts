import { recordsOf } from "./records.ts";
import type { ListedTool } from "../tool.ts";

/** A listed tool as JSON text, with what decides who is shown it and how. */
export interface ListingEntry {
  name: string;
  readOnly: boolean;
  hasOutputSchema: boolean;
  text: string;
}

/** Two flags and the name, so that the listing can be filtered without parsing a tool. */
export const listingKey = ({ name, annotations, outputSchema }: ListedTool): string =>
  (annotations.readOnlyHint ? "r" : "-") + (outputSchema ? "o" : "-") + name;

export const entriesOf = (shard: string): ListingEntry[] =>
  recordsOf(shard).map(([key, text]) => ({
    name: key.slice(2),
    readOnly: key[0] === "r",
    hasOutputSchema: key[1] === "o",
    text,
  }));

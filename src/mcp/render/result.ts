import type { ContentBlock } from "@modelcontextprotocol/server";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";

/** A tool's answer, as a model gets it. */
export interface Rendered {
  content: ContentBlock[];
  isError?: true;
  _meta?: Record<string, unknown>;
  /** Where the user connects the account that the call lacked. The call may then be repeated. */
  connectUrl?: string;
  structuredContent?: unknown;
  /** What was listed for `structuredContent`, which the SDK needs to fit it to the client's era. */
  outputSchema?: SchemaObject;
}

export const textBlock = (text: string): ContentBlock => ({ type: "text", text });

/** The data in a block of its own, and any notes after it. */
export const withNotes = (data: ContentBlock, notes: string[]): ContentBlock[] =>
  notes.length > 0 ? [data, textBlock(notes.join("\n"))] : [data];

import type { Schema } from "../../formats/json-schema/schema.ts";
import type { ServerInfo } from "../../catalog/server.ts";
import { type Tool, withUsedTools } from "../../catalog/tool.ts";
import type { DeclaredResult } from "../openapi/api.ts";
import type { Place } from "../source/problems.ts";

export interface CompiledTool {
  tool: Tool;
  /** The operator wrote it under `tools`, so it stays listed in search mode. */
  chosen: boolean;
  /** One line on what it does. */
  summary?: string;
  operationId?: string;
  tags: string[];
  keywords: string[];
  result?: () => DeclaredResult;
  /** For a chosen tool: which of its hints were inferred from its names. */
  guesses?: Record<keyof InferredHints, boolean>;
}

/** The operations and tools whose hints were inferred from their names, for the operator to check. */
export interface InferredHints {
  /** Treated as writes, although their HTTP method is a safe one such as GET. */
  acts: { name: string; operation?: string }[];
  /** Writes that are not destructive. */
  onlyCreates: { name: string; operation?: string }[];
}

/** One file of `specs/`, compiled, before it is listed, indexed and written. */
export interface CompiledServer {
  info: Omit<ServerInfo, "listing" | "toolCount">;
  file: string;
  /** An OpenAPI document with no spec file, which serves everything. */
  bare: boolean;
  tools: CompiledTool[];
  /** The shared schemas that the tools refer to, directly or not. */
  definitions: Map<string, Schema>;
  listing: "full" | "search" | "auto";
  /** As the spec wrote it. */
  scripts?: boolean;
  maxListTokens?: { limit: number; place: Place };
  /** How many operations the document has, exposed or not. */
  operationCount: number;
  skipped: { operation: string; reason: string }[];
  judged: InferredHints;
  /** POSTs that are named as reads. They stay writes until the spec says otherwise. */
  likelyReads: string[];
  /**
   * Where each secret and variable is declared or first used, so that an unset one is reported at that line.
   */
  envPlaces: Map<string, Place>;
}

/** A server's tools, and the operations that only its script tools reach. */
export const allToolsOf = ({ tools }: Pick<CompiledServer, "tools">): Tool[] =>
  withUsedTools(tools.map(({ tool }) => tool));

/** Records by key, which the Worker looks up one at a time. */
export type Table = Map<string, unknown>;

import type { ServerInfo } from "../server.ts";
import type { Settings } from "../settings.ts";

/** The one part of the catalog that is parsed at start-up. Its size does not depend on the tools. */
export interface Manifest {
  settings: Settings;
  servers: (ServerInfo & { shardCounts: Record<string, number> })[];
}

/** The tables that every server has. Search mode adds its own. */
export const TABLES = {
  /** Tool name to `PackedTool`. */
  tools: "tools",
  /** What packed tools share. */
  parts: "parts",
  /** Name to `Schema`. Never split, so that a validator can read it without waiting. */
  definitions: "definitions",
  /** In search mode, name to `Schema`, for what tools return. Never split. */
  results: "results",
  /** `listingKey` to `ListedTool`, in order, without search mode's four. Never split. */
  listing: "listing",
} as const;

export const WHOLE = "all";

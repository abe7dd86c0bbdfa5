import type { ScriptTool } from "../../catalog/tool.ts";
import type { ServerCatalog } from "./catalog.ts";

const MIB = 1024 * 1024;

/** For one script, together with the script tools that it calls. */
export const SCRIPT_LIMITS = {
  ms: 120_000,
  calls: 1000,
  /** A Worker opens six connections at once. A seventh request would spend its timeout waiting. */
  callsAtOnce: 6,
  /** Calls and turns of loops inside the engine, since a Worker's clock stands still while it computes. */
  steps: 100_000_000,
  /** This many steps count as one more call against the caller's limits. */
  stepsPerCall: 10_000_000,
  memoryBytes: 40 * MIB,
  /** Of all arguments and values together. */
  transferChars: 32 * MIB,
  /** Of one `all`, whose pages the Worker holds until the last. */
  listChars: 10 * MIB,
  codeChars: 100_000,
  resultChars: MIB,
  logChars: 4000,
};

/** A spec's script tool, whose `uses` are all that its script may call. */
export interface ScriptScope {
  server: ServerCatalog;
  tool: ScriptTool;
}

import type { Hints } from "../../catalog/tool.ts";
import { flagIn, objectIn, textIn } from "./fields.ts";

const SAFE_METHODS = new Set(["GET", "HEAD", "OPTIONS", "TRACE", "QUERY", "SEARCH", "PROPFIND", "REPORT"]);
const IDEMPOTENT_WRITES = new Set(["PUT", "DELETE"]);

/** What HTTP says of `method` (RFC 9110, 9.2), corrected by the MCP annotations that someone wrote. */
export function hintsOf(method: string, annotations?: unknown): Hints {
  const written = objectIn(annotations);
  const title = textIn(written.title);
  const isSafe = SAFE_METHODS.has(method);
  const destructive = flagIn(written.destructiveHint);
  const readOnlyHint = flagIn(written.readOnlyHint) ?? (isSafe && !destructive);
  return {
    ...(title && { title }),
    readOnlyHint,
    // POST adds; the other writes replace or remove.
    destructiveHint: destructive ?? (!readOnlyHint && !isSafe && method !== "POST"),
    idempotentHint: flagIn(written.idempotentHint) ?? (readOnlyHint || IDEMPOTENT_WRITES.has(method)),
    openWorldHint: flagIn(written.openWorldHint) ?? true,
  };
}

import { objectIn } from "../../formats/json/objects.ts";
import type { Hints } from "../../catalog/tool.ts";
import { isNamedAsAction, isNamedAsCreation, isNamedAsRead } from "../effect/classify.ts";
import type { Naming } from "../effect/phrases.ts";
import { flagIn, textIn } from "./fields.ts";

const SAFE_METHODS = new Set(["GET", "HEAD", "OPTIONS", "TRACE", "QUERY", "SEARCH", "PROPFIND", "REPORT"]);
const IDEMPOTENT_WRITES = new Set(["PUT", "DELETE"]);

export interface Hinted extends Naming {
  hints: Hints;
  /** The hints that a document or a spec gave. The others follow from the method and the names. */
  stated: Partial<Hints>;
}

/** The stated hints, with the rest inferred from the method (RFC 9110, 9.2) and the names. */
export function hintsOf(naming: Naming, stated: Partial<Hints> = {}): Hints {
  const { method } = naming;
  const isSafe = SAFE_METHODS.has(method);
  const readOnlyHint = stated.readOnlyHint ?? (isSafe && !isNamedAsAction(naming));
  const mayOnlyCreate = isSafe || method === "POST";
  return {
    ...(stated.title && { title: stated.title }),
    readOnlyHint,
    destructiveHint:
      stated.destructiveHint ?? !(readOnlyHint || (mayOnlyCreate && isNamedAsCreation(naming))),
    idempotentHint: stated.idempotentHint ?? (readOnlyHint || IDEMPOTENT_WRITES.has(method)),
    openWorldHint: stated.openWorldHint ?? true,
  };
}

/** `naming`, with the hints that follow from it and from MCP `annotations`. */
export function withHints<T extends Naming>(naming: T, annotations?: unknown): T & Hinted {
  const stated = statedIn(annotations);
  return { ...naming, stated, hints: hintsOf(naming, stated) };
}

/** With these MCP annotations on top of what was stated before. A hint that they leave out stays. */
export function restated<T extends Hinted>(earlier: T, annotations: unknown): T {
  const later = statedIn(annotations);
  const { title, openWorldHint } = earlier.stated;
  // When a read becomes a write, or the reverse, its earlier destructive and idempotent hints no longer
  // apply.
  const changesKind = later.readOnlyHint === !earlier.hints.readOnlyHint;
  return withHints(earlier, { ...(changesKind ? { title, openWorldHint } : earlier.stated), ...later });
}

/** What was concluded from the names alone, for the operator to check. */
export function guessesOf({ method, hints, stated }: Hinted): { acts: boolean; onlyCreates: boolean } {
  return {
    acts: !hints.readOnlyHint && SAFE_METHODS.has(method) && stated.readOnlyHint === undefined,
    onlyCreates: !hints.readOnlyHint && !hints.destructiveHint && stated.destructiveHint === undefined,
  };
}

/** A POST that is named as a read, and of which no document or spec says whether it is one. It stays a write. */
export const isLikelyRead = (hinted: Hinted): boolean =>
  hinted.method === "POST" && hinted.stated.readOnlyHint === undefined && isNamedAsRead(hinted);

function statedIn(annotations: unknown): Partial<Hints> {
  const written = objectIn(annotations);
  const destructiveHint = flagIn(written.destructiveHint);
  const stated = {
    title: textIn(written.title),
    readOnlyHint: flagIn(written.readOnlyHint) ?? (destructiveHint ? false : undefined),
    destructiveHint,
    idempotentHint: flagIn(written.idempotentHint),
    openWorldHint: flagIn(written.openWorldHint),
  };
  return Object.fromEntries(Object.entries(stated).filter(([, value]) => value !== undefined));
}

import { isRecord, parseExact } from "../../formats/json/exact.ts";
import { measureJson } from "../../formats/json/measure.ts";
import { ToolError } from "../core/tool-error.ts";
import { redactJson } from "../redaction/redact-json.ts";
import type { Redactor } from "../redaction/redactor.ts";

/** More than 8 MiB of ordinary records holds, and few enough to fit the isolate once parsed. */
const MAX_VALUES = 1_000_000;

/** A response's JSON, with no secret left in its strings, keys or numbers. */
export interface JsonBody {
  text: string;
  value: unknown;
}

/** Undefined if `text` is not JSON. */
export function readJson(text: string, redactor: Redactor): JsonBody | undefined {
  // A value and its comma take two characters at least.
  if (text.length > 2 * MAX_VALUES && measureJson(text).values > MAX_VALUES) {
    throw new ToolError("too_large", `The API's response is too large: over ${MAX_VALUES} JSON values.`, {
      retry: "Ask for less, with a filter or a smaller page.",
    });
  }
  try {
    const clean = redactJson(text, redactor);
    return { text: clean, value: parseExact(clean) };
  } catch {
    return undefined;
  }
}

/** Removes, in place and at any depth, the fields with these names in any case. */
export function removeFields(value: unknown, names: string[]): void {
  const removed = new Set(names.map((name) => name.toLowerCase()));
  const verdicts = new Map<string, boolean>();
  const pending = [value];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (Array.isArray(next)) {
      for (const item of next) if (typeof item === "object") pending.push(item);
    } else if (isRecord(next)) {
      for (const key in next) {
        let isRemoved = verdicts.get(key);
        if (isRemoved === undefined) verdicts.set(key, (isRemoved = removed.has(key.toLowerCase())));
        if (isRemoved) delete next[key];
        else if (typeof next[key] === "object") pending.push(next[key]);
      }
    }
  }
}

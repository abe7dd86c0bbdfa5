import type { Redactor } from "../redaction/redactor.ts";

const SHOWN = ["location", "link"];

/** The response headers that a caller may see, redacted. */
export function shownHeaders(headers: Headers, redactor: Redactor): Record<string, string> {
  const shown: Record<string, string> = {};
  for (const name of SHOWN) {
    const value = headers.get(name);
    if (value) shown[name] = redactor.redact(value);
  }
  return shown;
}

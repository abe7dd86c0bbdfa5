import { isRecord } from "../../formats/json/exact.ts";
import { nameOf, type Path } from "../../formats/json/path.ts";
import { ToolError } from "../core/tool-error.ts";
import { base64Forms } from "../../policy/redaction/encodings.ts";
import { layersOf } from "../../policy/redaction/escapes.ts";
import { REDACTED } from "./redactor.ts";

/** A file that was read as text may be written as base64. */
const MARKER_FORMS = [...new Set([REDACTED, ...base64Forms(REDACTED)])];

const holdsMarker = (text: string): boolean =>
  text.length >= REDACTED.length &&
  layersOf(text).some((layer) => MARKER_FORMS.some((form) => layer.includes(form)));

function pathToMarker(value: unknown): Path | undefined {
  if (typeof value === "string") return holdsMarker(value) ? [] : undefined;
  const members = Array.isArray(value) ? value.entries() : isRecord(value) ? Object.entries(value) : [];
  for (const [key, member] of members) {
    const path = pathToMarker(key) ?? pathToMarker(member);
    if (path) return [key, ...path];
  }
  return undefined;
}

/** A read followed by a write would store the marker in place of the real value. */
export function refuseMarker(input: unknown): void {
  const path = pathToMarker(input);
  if (!path) return;
  throw new ToolError(
    "invalid",
    `${nameOf(path)} holds ${REDACTED}, which stands for a credential that was removed from a result. Writing it would destroy the real value. Send only the fields that you are changing, or ask the user to make this change. If it is your own text and replaces nothing, write it another way, such as (redacted).`,
  );
}

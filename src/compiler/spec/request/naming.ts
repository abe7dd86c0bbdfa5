import type { Naming } from "../../effect/phrases.ts";
import type { HttpSpec } from "../file/format.ts";

/** What a hand-written request says of itself, in the form that a document would give it. */
export function namingOf({ method = "GET", url = "", query = {} }: HttpSpec): Naming {
  const pairs = Object.entries(query).map(([name, value]) => `${name}=${String(value)}`);
  const path = url
    .trim()
    .replace(/\{\{[^{}]*\}\}/g, "{}")
    .replace(/^(?:https?:\/\/)?[^/?]*|#.*/gi, "");
  return { method: method.toUpperCase(), path: [path, ...pairs].join("?") };
}

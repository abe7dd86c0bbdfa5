import type { Naming } from "../../effect/phrases.ts";
import type { HttpSpec } from "../file/format.ts";

/** A hand-written request's method and path, spelt as in an OpenAPI document, for inferring its hints. */
export function namingOf({ method = "GET", url = "", query = {} }: HttpSpec): Naming {
  const pairs = Object.entries(query).map(([name, value]) => `${name}=${String(value)}`);
  const path = url
    .trim()
    .replace(/\{\{[^{}]*\}\}/g, "{}")
    .replace(/^(?:https?:\/\/)?[^/?]*|#.*/gi, "");
  return { method: method.toUpperCase(), path: [path, ...pairs].join("?") };
}

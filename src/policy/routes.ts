import { escapeRegExp } from "../formats/text/glob.ts";
import { compilePattern } from "../formats/text/pattern.ts";

/** A route is a path in which `*` is a value within one segment, and `**` one that may hold slashes. */

const VALUE = /(\*\*?)/;
const PATTERNS: Record<string, string> = { "*": "[^/]+", "**": ".+" };

/** A path or route as the laxest router reads it: unescaped but for slashes, in any case, with no slash at its end. */
export const asRouted = (path: string): string =>
  path
    .replace(/%(?!2f|25)([2-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .toLowerCase()
    .replace(/\/$/, "");

/** Both must be `asRouted`. */
export function matchesRoute(route: string, path: string): boolean {
  const parts = route.split(VALUE);
  // This settles nearly every call, and spares it a pattern's compilation.
  if (!parts.every((part, index) => index % 2 === 1 || path.includes(part))) return false;
  const source = parts.map((part, index) => (index % 2 ? PATTERNS[part] : escapeRegExp(part))).join("");
  return compilePattern(`^${source}$`)?.(path) ?? true;
}

/**
 * What parsing `text` would make, found without making it: `[{},{}]` takes twenty times its length in memory.
 * Text that is not JSON gets some count too, and the parser then refuses it.
 */
export function measureJson(text: string): { values: number; depth: number } {
  let values = 1;
  let depth = 0;
  let open = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === "\\") at++;
    } else if (char === "[" || char === "{") {
      values++;
      depth = Math.max(depth, ++open);
    } else if (char === "]" || char === "}") {
      open--;
    } else if (char === ",") {
      values++;
    }
  }
  return { values, depth };
}

const MAX_VALUES = 100_000;
const MAX_DEPTH = 256;

/** Why a caller's JSON must not be parsed, if it must not. Completes "It ...". */
export function excessIn({ values, depth }: ReturnType<typeof measureJson>): string | undefined {
  if (depth > MAX_DEPTH) return `is nested more than ${MAX_DEPTH} deep.`;
  return values > MAX_VALUES ? `holds too many values: the limit is ${MAX_VALUES}.` : undefined;
}

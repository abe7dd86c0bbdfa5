import { unicodeEscape } from "./format.ts";

/** Spells out what would hide or reorder the text around it, so that a person decides on what is there. */
export function visible(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu, (hidden) =>
    hidden.replace(/[^]/g, unicodeEscape),
  );
}

/** For a caller's text inside ours, where a line break would let it write lines that pass for ours. */
export const visibleLine = (text: string): string => visible(text).replaceAll("\n", "\\n");

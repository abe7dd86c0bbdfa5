import { unicodeEscape } from "./format.ts";

/**
 * Escapes characters that would hide or reorder text, so that a person who approves a call sees what is
 * really there.
 */
export function visible(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu, (hidden) =>
    hidden.replace(/[^]/g, unicodeEscape),
  );
}

/** Also escapes line breaks, so that a caller's text cannot add lines that look like ours. */
export const visibleLine = (text: string): string => visible(text).replaceAll("\n", "\\n");

import { unicodeEscape } from "./format.ts";

const HIDDEN = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const ISOLATED = /\u2068([^\u2068\u2069]*)\u2069?/;

/** Made on first use, since the list of emoji is slow to compile. */
let emojiOrHidden: RegExp | undefined;

/**
 * Escapes characters that would hide or reorder text, so that a person who approves a call sees what is
 * really there. Those that are part of a standard emoji stay.
 */
export function visible(text: string): string {
  if (!HIDDEN.test(text)) return text;
  emojiOrHidden ??= new RegExp(String.raw`((?=\p{Emoji})\p{RGI_Emoji})|${HIDDEN.source}`, "gv");
  return text.replace(
    emojiOrHidden,
    (found, emoji?: string) => emoji ?? found.replace(/[^]/g, unicodeEscape),
  );
}

/** Also escapes line breaks, so that a caller's text cannot add lines that look like ours. */
export const visibleLine = (text: string): string => visible(text).replaceAll("\n", "\\n");

export const hasRightToLeft = (text: string): boolean => RIGHT_TO_LEFT.test(text);

/** Without Unicode's isolates, "A → B" is drawn as "B → A" when both are Hebrew or Arabic. */
export const isolated = (value: string): string => `\u2068${value}\u2069`;

/** The parts of a text, of which every second one was `isolated`. */
export const splitIsolated = (text: string): string[] => text.split(ISOLATED);

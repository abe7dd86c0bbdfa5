import { stemmer } from "stemmer";

/** The lower-case words of prose or of identifiers. */
export function wordsOf(text: string): string[] {
  return (
    text
      .replace(/([a-z0-9])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

export const termOf = (word: string): string => stemmer(word);

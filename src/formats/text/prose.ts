import { cutAtWord } from "./cut.ts";

const BLOCK_TAG =
  /<\/?(?:p|br|div|ul|ol|li|h[1-6]|table|thead|tbody|tr|pre|hr|dl|dt|dd|blockquote|details|summary)(?:\s[^<>]*)?\/?>/gi;
// Only tags that are known: `<owner>` is a placeholder, and stays.
const INLINE_TAG = /<\/?(?:a|b|i|u|em|strong|tt|span|font|sup|sub|small|img)(?:\s[^<>]*)?\/?>/gi;
const ENTITIES: Record<string, string> = {
  lt: "<",
  gt: ">",
  amp: "&",
  quot: '"',
  apos: "'",
  "#39": "'",
  nbsp: " ",
};

function withoutHtml(text: string): string {
  return text
    .replaceAll(/<code>([^<]*)<\/code>/gi, "`$1`")
    .replaceAll(BLOCK_TAG, "\n")
    .replaceAll(/<\/?t[dh](?:\s[^<>]*)?>/gi, " ")
    .replaceAll(INLINE_TAG, "")
    .replaceAll(/&(lt|gt|amp|quot|apos|#39|nbsp);/g, (entity, name: string) => ENTITIES[name] ?? entity);
}

/** The same words without HTML or spare white space. What stands between backticks is left alone. */
export function plainText(text: string): string {
  if (!/[<&\r]|\s\s/.test(text)) return text.trim();
  return text
    .split(/(`[^`]*`)/)
    .map((piece, index) => (index % 2 === 0 ? withoutHtml(piece) : piece))
    .join("")
    .replaceAll(/\s{2,}/g, (gap) => "\n\n".slice(0, gap.split("\n").length - 1) || " ")
    .trim();
}

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs))[.!?](?=\s+[^a-z\s])|。|\n\n/g;
const SHORTEST_SENTENCE = 16;

/** The first sentence, without link targets. A very short one, such as "Required.", is joined to the next. */
export function firstSentence(text: string, maxChars: number): string {
  const words = plainText(text)
    .replaceAll(/!?\[([^[\]]*)\]\([^()\s]*\)/g, "$1")
    .replaceAll(/^> ?(\[!\w+\])?|\*\*/gm, "")
    .trim();
  const end = words.matchAll(SENTENCE_END).find((match) => match.index >= SHORTEST_SENTENCE);
  return cutAtWord(
    words
      .slice(0, end && end.index + 1)
      .replaceAll(/(?<=\w)\n\n(?=.)/g, ". ")
      .replaceAll(/\s+/g, " ")
      .trim(),
    maxChars,
  );
}

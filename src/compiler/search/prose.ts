const LONGEST_INDEXED = 600;
const LONGEST_SUMMARY = 160;

/** The beginning of a description, without markup and addresses. */
export function plainText(text: string): string {
  return text
    .slice(0, 4 * LONGEST_INDEXED)
    .replace(/<\/?[a-z][^<>]*>|\]\([^()]*\)|https?:\/\/\S+|[`*]|\[(?=[^[\]]*\]\()/gi, "")
    .trim()
    .slice(0, LONGEST_INDEXED);
}

export function firstSentence(text: string): string {
  const [first = ""] = text.split(/(?<=[^.]{3}[.!?])\s|\n\s*\n|(?<=。)/, 1);
  const sentence = first.replace(/\s+/g, " ");
  if (sentence.length <= LONGEST_SUMMARY) return sentence;
  return `${sentence.slice(0, LONGEST_SUMMARY).replace(/ \S*$/, "").toWellFormed()}…`;
}

/** At most `maxChars`, ending in "…" where text was left out. A surrogate pair is never split. */
export function cutText(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  return `${text.slice(0, Math.max(0, maxChars - 1)).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Like `cutText`, but at the end of a word, unless that would lose over half of the room. */
export function cutAtWord(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const space = text.lastIndexOf(" ", maxChars - 1);
  return cutText(text, space > maxChars / 2 ? space + 1 : maxChars);
}

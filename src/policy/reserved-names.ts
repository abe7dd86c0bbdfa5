/**
 * Normalises a name as an API might. Many ignore case, read `a[b]` and `a[]` as `a`, or treat dots, dashes,
 * underscores and spaces alike, so a pinned name must be reserved in all those spellings.
 */
const fold = (name: string): string =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s._-]/g, "")
    .replace(/^[[\]]+/, "")
    .replaceAll("]", "");

/** Whether sending `name` could set `reserved`, something inside it, or something around it. */
export function spells(name: string, reserved: string): boolean {
  const [sent, kept] = [fold(name), fold(reserved)];
  const isDottedChild = name.includes(".") && fold(name.slice(0, name.indexOf("."))) === kept;
  return sent === kept || isDottedChild || sent.startsWith(`${kept}[`) || kept.startsWith(`${sent}[`);
}

import { cutText } from "../../formats/text/cut.ts";

const MAX_LINK_CHARS = 4000;

/** RFC 8288. */
function nextPageOf(header: string): string | undefined {
  for (const [, target, parameters = ""] of header.matchAll(/<([^<>]*)>([^<]*)/g)) {
    const relations = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]*))/i.exec(parameters);
    if ((relations?.[1] ?? relations?.[2])?.toLowerCase().split(" ").includes("next")) return target;
  }
  return undefined;
}

export function linkNotes({ location, link }: Record<string, string>): string[] {
  const nextPage = link && nextPageOf(link);
  const lines = [location && `Location: ${location}`, nextPage && `Next page: ${nextPage}`];
  return lines.flatMap((line) => (line ? cutText(line, MAX_LINK_CHARS) : []));
}

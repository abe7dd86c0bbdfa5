import type { Redactor } from "../redaction/redactor.ts";
import { cutText } from "../../formats/json/shorten.ts";

const MAX_LINK_CHARS = 4000;

/** RFC 8288. */
function nextPageOf(header: string): string | undefined {
  for (const [, target, parameters = ""] of header.matchAll(/<([^<>]*)>([^<]*)/g)) {
    const relations = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]*))/i.exec(parameters);
    if ((relations?.[1] ?? relations?.[2])?.toLowerCase().split(" ").includes("next")) return target;
  }
  return undefined;
}

/** The only response headers that a model is shown. */
export function linksOf(headers: Headers, redactor: Redactor): string[] {
  const location = headers.get("location");
  const link = headers.get("link");
  const nextPage = link && nextPageOf(redactor.redact(link));
  const lines = [location && `Location: ${redactor.redact(location)}`, nextPage && `Next page: ${nextPage}`];
  return lines.flatMap((line) => (line ? cutText(line, MAX_LINK_CHARS) : []));
}

/** The targets of a `Link` header, by relation. RFC 8288. */
export function linksOf(header: string): Map<string, string> {
  const links = new Map<string, string>();
  for (const [, target = "", parameters = ""] of header.matchAll(/<([^<>]*)>([^<]*)/g)) {
    const relations = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]*))/i.exec(parameters);
    for (const relation of (relations?.[1] ?? relations?.[2] ?? "").toLowerCase().split(" "))
      if (!links.has(relation)) links.set(relation, target);
  }
  return links;
}

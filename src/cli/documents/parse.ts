import { posix } from "node:path";
import { splitReference } from "../../compiler/openapi/address.ts";
import { prepareFile } from "../../compiler/openapi/prepare.ts";
import { Problems } from "../../compiler/source/problems.ts";
import { parseSource } from "../../compiler/source/read.ts";
import { CliError } from "../terminal/error.ts";
import { type Download, NotFoundError, shown } from "./download.ts";
import { isPage } from "./page.ts";

export interface ParsedFile extends Download {
  data: unknown;
  /** The file part of each `$ref`, as written, and the URL that it resolves to. */
  links: Map<string, string>;
}

export function parseFile({ url, text }: Download): ParsedFile {
  if (isPage(text))
    throw new NotFoundError(`${shown(url)} is a web page, not a part of an OpenAPI document.`);
  const problems = new Problems();
  const source = parseSource(posix.basename(url.pathname), text, problems);
  if (!source) throw new CliError(`${shown(url)}:${problems.all[0]?.line}: ${problems.all[0]?.message}`);

  const addresses = new Set<string>();
  const anchors = prepareFile(source, (ref) => {
    addresses.add(splitReference(ref)[0]);
    return ref;
  });
  const links = new Map<string, string>();
  for (const address of addresses) {
    const target = address && !anchors.has(`$id ${address}`) && URL.parse(address, url.href);
    if (target) links.set(address, target.href);
  }
  return { url, text, data: source.data, links };
}

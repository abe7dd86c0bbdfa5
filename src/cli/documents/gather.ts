import { posix } from "node:path";
import { counted } from "../../formats/text/format.ts";
import { splitReference } from "../../compiler/openapi/address.ts";
import { isOpenApiDocument } from "../../compiler/openapi/load.ts";
import { prepareFile } from "../../compiler/openapi/prepare.ts";
import { Problems } from "../../compiler/source/problems.ts";
import { parseSource } from "../../compiler/source/read.ts";
import { CliError } from "../terminal/error.ts";
import { withProgress } from "../terminal/output.ts";
import { NotFoundError, download, type Download, shown } from "./download.ts";

export interface ParsedFile extends Download {
  data: unknown;
  /** The file part of each `$ref`, as written, and the URL that it resolves to. */
  links: Map<string, string>;
}

/** A document and the files that it refers to. */
export interface Bundle {
  entry: ParsedFile;
  /** By the URL that was asked for. The entry is among them. */
  files: Map<string, ParsedFile>;
  /** Why some references were not followed. */
  notes: Set<string>;
  /** Why each failed download failed, by its URL. */
  failures: Map<string, string>;
}

const MAX_FILES = 5000;
const MAX_TOTAL_MEGABYTES = 200;
const CONCURRENT_DOWNLOADS = 8;

function parse({ url, text }: Download): ParsedFile {
  if (/^\s*</.test(text))
    throw new NotFoundError(
      `${shown(url)} is a web page, not an OpenAPI document. Look on it for a link to openapi.json or swagger.json.`,
    );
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

/** A document must not be able to have this machine's private files copied into a repository. */
function mayFollow(target: URL, entry: URL): boolean {
  if (entry.protocol !== "file:") return target.origin === entry.origin && target.protocol === entry.protocol;
  const route = posix.relative(posix.dirname(entry.pathname), target.pathname);
  const isHidden = /(?:^|\/)(?:\.(?!\.\/)|%2e)/i.test(route);
  return (
    target.protocol === "file:" && target.host === entry.host && /\.(?:json|ya?ml)$/i.test(route) && !isHidden
  );
}

export const gather = (start: URL, headers?: Record<string, string>): Promise<Bundle> =>
  withProgress(`Fetching ${shown(start)}…`, async (say) => {
    const entry = parse(await download(start, { headers, origin: start.origin }));
    if (!isOpenApiDocument(entry.data))
      throw new CliError(
        `${shown(start)} is not an OpenAPI document: it has no "openapi" or "swagger" version.`,
      );
    const bundle: Bundle = {
      entry,
      files: new Map([[entry.url.href, entry]]),
      notes: new Set(),
      failures: new Map(),
    };
    const seen = new Set([entry.url.href]);
    const waiting: URL[] = [];
    let chars = 0;

    const follow = ({ text, links }: ParsedFile) => {
      chars += text.length;
      for (const url of [...links.values()].map((href) => new URL(href))) {
        if (seen.has(url.href)) continue;
        seen.add(url.href);
        if (mayFollow(url, entry.url)) waiting.push(url);
        else bundle.notes.add(`${url.href} was not fetched: it is not among the document's own files.`);
      }
      if (seen.size > MAX_FILES || chars > MAX_TOTAL_MEGABYTES * 1e6)
        throw new CliError(
          `The document refers to more than ${MAX_FILES} files or ${MAX_TOTAL_MEGABYTES} MB. Bundle it into one file first.`,
        );
    };
    const fetchOne = async (url: URL) => {
      try {
        return parse(await download(url, { headers, origin: start.origin, within: entry.url.origin }));
      } catch (error) {
        if (!(error instanceof NotFoundError)) throw error;
        return error.message;
      }
    };

    for (follow(entry); waiting.length > 0; say(`Fetched ${counted(bundle.files.size, "file")}…`)) {
      const batch = waiting.splice(0, CONCURRENT_DOWNLOADS);
      // In the order asked, so that the same document always gets the same file names.
      for (const [href, file] of await Promise.all(
        batch.map(async (url) => [url.href, await fetchOne(url)] as const),
      )) {
        if (typeof file === "string") {
          bundle.notes.add(file);
          bundle.failures.set(href, file);
        } else {
          bundle.files.set(href, file);
          follow(file);
        }
      }
    }
    return bundle;
  });

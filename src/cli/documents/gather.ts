import { posix } from "node:path";
import { counted } from "../../formats/text/format.ts";
import { CliError } from "../terminal/error.ts";
import { withProgress } from "../terminal/output.ts";
import { NotFoundError, download, type Login, shown } from "./download.ts";
import { findDocument } from "./find.ts";
import { parseFile, type ParsedFile } from "./parse.ts";

/** A document and the files that it refers to. */
export interface Bundle {
  entry: ParsedFile;
  /** Where to fetch it again: the URL that was given, or the one that its page named. */
  source: URL;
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

/** A document must not be able to have this machine's private files copied into a repository. */
function mayFollow(target: URL, entry: URL): boolean {
  if (entry.protocol !== "file:") return target.origin === entry.origin && target.protocol === entry.protocol;
  const route = posix.relative(posix.dirname(entry.pathname), target.pathname);
  const isHidden = /(?:^|\/)(?:\.(?!\.\/)|%2e)/i.test(route);
  return (
    target.protocol === "file:" && target.host === entry.host && /\.(?:json|ya?ml)$/i.test(route) && !isHidden
  );
}

export const gather = (start: URL, login: Login = {}): Promise<Bundle> =>
  withProgress(`Fetching ${shown(start)}…`, async (say) => {
    const options = { ...login, origin: start.origin };
    const { entry, source, notes } = await findDocument(start, options);
    const bundle: Bundle = {
      entry,
      source,
      files: new Map([[entry.url.href, entry]]),
      notes: new Set(notes),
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
        return parseFile(await download(url, { ...options, within: entry.url.origin }));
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

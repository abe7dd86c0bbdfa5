import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isObject } from "../../formats/json/objects.ts";
import { CliError } from "../terminal/error.ts";
import { type Content, replaceFiles } from "../files/replace.ts";
import { locate, shown } from "./download.ts";
import { type Bundle, gather } from "./gather.ts";
import { folderOf, pathsOf } from "./layout.ts";

/** Puts `files`, as `layOut` gives them, in place of the stored document. `spec` is written with them. */
export function storeDocument(
  projectDir: string,
  document: string,
  files: Map<string, string>,
  spec?: [file: string, text: string],
): void {
  const folder = folderOf(document);
  const referenced = [...files]
    .filter(([path]) => path !== document)
    .map(([path, text]) => [posix.relative(folder, path), text] as const);
  // The spec goes last, so that a running `postern dev` never finds it without its document.
  const entries: [string, Content][] = [
    [folder, new Map(referenced)],
    [document, files.get(document) ?? ""],
    ...(spec ? [spec] : []),
  ];
  replaceFiles(entries.map(([path, content]) => [join(projectDir, path), content]));
}

const ERROR_MEMBER = /^(?:errors?|message|detail|status|code)$/i;

/** Servers and proxies send some errors with status 200. */
const mayBeError = (data: unknown): boolean =>
  isObject(data) ? Object.keys(data).some((key) => ERROR_MEMBER.test(key)) : !Array.isArray(data);

const haveNothingInCommon = (stored: unknown, fetched: unknown): boolean =>
  isObject(stored) && isObject(fetched)
    ? !Object.keys(fetched).some((key) => key in stored)
    : typeof stored !== typeof fetched;

/** A file that failed to download stops an update, unless the stored copy has the same broken reference. */
export async function checkDownloadIsWhole(
  projectDir: string,
  document: string,
  bundle: Bundle,
): Promise<void> {
  const mayBeIncomplete =
    bundle.failures.size > 0 || [...bundle.files.values()].some(({ data }) => mayBeError(data));
  if (!mayBeIncomplete || !existsSync(join(projectDir, document))) return;
  const stop = (cause: string) =>
    new CliError(
      `${cause} Nothing was written. Try again later; to take the document as it is, delete ${document} first.`,
    );

  const stored = await gather(locate(document, projectDir));
  const paths = pathsOf(bundle, document);
  for (const [href, { url, data, links }] of bundle.files) {
    const before = stored.files.get(locate(paths.get(href) ?? document, projectDir).href);
    if (before && mayBeError(data) && haveNothingInCommon(before.data, data))
      throw stop(`${shown(url)} answered with what looks like an error message.`);
    for (const [address, target] of links) {
      const failure = bundle.failures.get(target);
      const storedTarget = before?.links.get(address);
      const wasBroken = storedTarget !== undefined && !stored.files.has(storedTarget);
      if (failure && !wasBroken) throw stop(failure);
    }
  }
}

import { isOpenApiDocument } from "../../compiler/openapi/load.ts";
import { valueAt } from "../../compiler/source/source.ts";
import { CliError } from "../terminal/error.ts";
import { download, type Download, type DownloadOptions, LoginError, shown } from "./download.ts";
import { documentLinksIn, embeddedDocumentIn, isLoginPage, isPage, scriptLinksIn } from "./page.ts";
import { parseFile, type ParsedFile } from "./parse.ts";

const MAX_LINKS = 12;

export interface Found {
  entry: ParsedFile;
  /** Where to fetch it again. */
  source: URL;
  notes: string[];
}

/** The OpenAPI document at `start`, or the one that the page at `start` shows. */
export async function findDocument(start: URL, options: DownloadOptions): Promise<Found> {
  const first = await download(start, options);
  if (isPage(first.text)) return searchPage(start, first, options);
  const entry = parseFile(first);
  if (isOpenApiDocument(entry.data)) return { entry, source: start, notes: [] };
  throw new CliError(
    isPostmanCollection(entry.data)
      ? `${shown(start)} is a Postman collection, not an OpenAPI document. Convert it to OpenAPI, in Postman or with postman-to-openapi, and add that.`
      : `${shown(start)} is not an OpenAPI document: it has no "openapi" or "swagger" version.`,
  );
}

function isPostmanCollection(data: unknown): boolean {
  const collection = valueAt(data, ["collection"]) ?? data;
  const [id, schema] = ["_postman_id", "schema"].map((key) => valueAt(collection, ["info", key]));
  return id !== undefined || /postman\.com/.test(String(schema));
}

function documentIn(file: Download): ParsedFile | undefined {
  try {
    const parsed = parseFile(file);
    return isOpenApiDocument(parsed.data) ? parsed : undefined;
  } catch (error) {
    // A link that gives something else may be a script or a configuration.
    if (error instanceof CliError && !/["']?(?:openapi|swagger)["']?: *["']?[23]/.test(file.text))
      return undefined;
    throw error;
  }
}

/** Only the page's own origin is asked: a page must not choose which other hosts this machine calls. */
async function searchPage(start: URL, page: Download, options: DownloadOptions): Promise<Found> {
  const links = new Map<string, URL>();
  const read = (text: string): Found | undefined => {
    const json = embeddedDocumentIn(text);
    const entry = json && documentIn({ url: page.url, text: json });
    if (entry) return { entry, source: start, notes: [] };
    for (const url of [...documentLinksIn(text, page.url), ...scriptLinksIn(text, page.url)])
      links.set(url.href, url);
    return undefined;
  };
  const embedded = read(page.text);
  if (embedded) return embedded;

  let [asked, failure]: [number, CliError?] = [0];
  // The map grows while it is read, as scripts and configurations name more links.
  for (const url of links.values()) {
    if (url.origin !== page.url.origin || asked++ >= MAX_LINKS) continue;
    const file = await download(url, { ...options, within: url.origin }).catch((error: unknown) => {
      if (!(error instanceof CliError)) throw error;
      if (!(failure instanceof LoginError)) failure = error;
    });
    if (file && isLoginPage(file.text) && isPage(file.text)) failure = loginNeeded(url);
    if (!file || isPage(file.text)) continue;
    const entry = documentIn(file);
    const found = entry
      ? { entry, source: url, notes: otherDocuments([...links.values()], url) }
      : read(file.text);
    if (found) return found;
  }

  if (failure instanceof LoginError) throw failure;
  if (isLoginPage(page.text)) throw loginNeeded(start);
  const elsewhere = [...links.values()].find(
    (url) => url.origin !== page.url.origin && looksLikeDocument(url),
  );
  const advice = elsewhere
    ? `It names ${shown(elsewhere)}, on another host. If that is its document, give that URL.`
    : (failure?.message ?? "Look on it for a link to openapi.json or swagger.json.");
  throw new CliError(`${shown(start)} is a web page, not an OpenAPI document. ${advice}`);
}

const loginNeeded = (url: URL) => new LoginError(`${shown(url)} leads to a login page.`);

const looksLikeDocument = ({ pathname }: URL): boolean =>
  /\.(?:json|ya?ml)$|api-docs(?!\/swagger-config)/.test(pathname);

const otherDocuments = (links: URL[], taken: URL): string[] =>
  links
    .filter((url) => url.origin === taken.origin && url.href !== taken.href && looksLikeDocument(url))
    .map((url) => `The page also names ${shown(url)}. ${shown(taken)} was taken.`);

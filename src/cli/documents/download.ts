import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MAX_FILE_MEGABYTES } from "../../compiler/source/syntax.ts";
import { readBounded } from "../../formats/http/read-bounded.ts";
import { CliError } from "../terminal/error.ts";
import { readUserFile } from "../files/files.ts";
import { request, unreachable } from "../client/http.ts";

export interface Download {
  /** After redirects. */
  url: URL;
  text: string;
}

export interface Login {
  headers?: Record<string, string>;
  query?: Record<string, string>;
}

export interface DownloadOptions extends Login {
  /** The only origin that the login is sent to. */
  origin: string;
  /** The only origin that a redirect may lead to. Set for a URL from a document; the user's own may go anywhere. */
  within?: string;
}

/** The server says that it has no such file, so asking again would not help. */
export class NotFoundError extends CliError {}

export class LoginError extends CliError {
  readonly reason: string;

  constructor(reason: string) {
    super(`${reason} Send credentials with --header "Name: value".`);
    this.reason = reason;
  }
}

const TIMEOUT_MS = 120_000;
const MAX_REDIRECTS = 5;

/** Turns a URL or path into a URL. A relative path starts at `folder`. */
export function locate(written: string, folder: string): URL {
  if (!/^[a-z][a-z\d+.-]+:\/\//i.test(written)) return pathToFileURL(resolve(folder, written));
  const url = URL.parse(written);
  if (!url || !/^(?:https?|file):$/.test(url.protocol))
    throw new CliError("The source must be an http or https URL, or a file.");
  if (url.username || url.password)
    throw new CliError("The URL holds a password. Send credentials with --header.");
  url.hash = "";
  return url;
}

/** A URL for messages. The query is left out, since it may hold a token. */
export const shown = (url: URL): string =>
  url.protocol === "file:" ? fileURLToPath(url) : url.origin + url.pathname;

export async function download(
  start: URL,
  { headers, query = {}, origin, within }: DownloadOptions,
): Promise<Download> {
  if (start.protocol === "file:") {
    if (!existsSync(start)) throw new NotFoundError(`${shown(start)} does not exist.`);
    return { url: start, text: readUserFile(shown(start)) };
  }
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  for (let url = start, redirects = 0; ; redirects++) {
    const accept = "application/json, application/yaml, */*;q=0.5";
    const target = new URL(url);
    if (url.origin === origin)
      for (const [name, value] of Object.entries(query)) target.searchParams.set(name, value);
    const response = await request(target, {
      signal,
      headers: { accept, ...(url.origin === origin && headers) },
    });
    if (response.ok) return { url, text: await textOf(response, url) };
    await response.body?.cancel();

    const { status } = response;
    const location = status < 400 ? response.headers.get("location") : null;
    const next = location === null ? null : URL.parse(location, url.href);
    if (status === 401 || status === 403) throw new LoginError(`${shown(url)} answered ${status}.`);
    if (!next)
      throw new (status === 404 || status === 410 ? NotFoundError : CliError)(
        `${shown(url)} answered ${status}.`,
      );
    if (redirects === MAX_REDIRECTS)
      throw new CliError(`${shown(start)} redirects more than ${MAX_REDIRECTS} times.`);
    if (![url.protocol, "https:"].includes(next.protocol) || next.origin !== (within ?? next.origin))
      throw new NotFoundError(
        `${shown(url)} redirects to ${next.protocol}//${next.host}, which is not followed.`,
      );
    for (const name of Object.keys(query)) next.searchParams.delete(name);
    url = next;
  }
}

async function textOf(response: Response, url: URL): Promise<string> {
  const bytes = await readBounded(response, MAX_FILE_MEGABYTES * 1e6).catch((error: unknown) => {
    throw unreachable(url, error);
  });
  if (!bytes) {
    // An unread body would keep the process waiting on its connection.
    await response.body?.cancel();
    throw new CliError(`${shown(url)} is larger than ${MAX_FILE_MEGABYTES} MB, which is the limit.`);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new CliError(`${shown(url)} is not UTF-8 text. Save it as UTF-8, and add that file.`);
  }
}

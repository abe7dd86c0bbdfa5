import { isHttpsOrLoopback, isLoopback } from "../../formats/http/hosts.ts";
import { OWNER_KEY_SECRET } from "../../catalog/settings.ts";
import { CliError } from "../terminal/error.ts";
import { isInteractive } from "../terminal/output.ts";
import { allVars, type VarSources } from "../env/vars.ts";

/** The routes that people paste in place of a deployment's own URL. A final slash keeps a base path such as `/mcp/`. */
const PASTED_ROUTE = /(?:(?:\/[^/]+)?\/(?:mcp|sse)|\/health|\/approve\/[\da-f]{32}|\/+)$/;

/**
 * The deployment's origin and any base path, from whichever of its URLs was pasted. Keys are sent there, so only
 * loopback may use plain http.
 */
export function deploymentUrlOf(written: string): string {
  const bare = URL.parse(`http://${written}`);
  const url = URL.parse(
    written.includes("://")
      ? written
      : `${bare && isLoopback(bare.hostname) ? "http" : "https"}://${written}`,
  );
  if (!url || !/^https?:$/.test(url.protocol))
    throw new CliError("--url must be the deployment's address, such as https://my-mcp.example.workers.dev.");
  if (!isHttpsOrLoopback(url))
    throw new CliError(`A key is never sent over plain http, except to loopback. Use https://${url.host}.`);
  return url.origin + url.pathname.replace(PASTED_ROUTE, "");
}

/** The key is never an argument, which other users could see. The one in `.dev.vars` is used only for loopback. */
export async function keyFor(
  baseUrl: string,
  sources: VarSources,
  which: string,
): Promise<string | undefined> {
  let key = allVars(sources, isLoopback(new URL(baseUrl).hostname))[OWNER_KEY_SECRET];
  if (!key && isInteractive())
    key = await (await import("../terminal/prompts.ts")).askSecret(`${which} for ${baseUrl}`);
  // `fetch` would quote a malformed header in its error.
  if (key && /[^ -~]/.test(key.trim()))
    throw new CliError(`${OWNER_KEY_SECRET} holds a character that no key has.`);
  return key?.trim() || undefined;
}

/** `keyFor`, where the command cannot go on without one. `why` is a sentence that says which key it takes. */
export async function requiredKey(
  baseUrl: string,
  sources: VarSources,
  which: string,
  why: string,
): Promise<string> {
  const key = await keyFor(baseUrl, sources, which);
  if (key) return key;
  throw new CliError(`${why} Put it in the environment as ${OWNER_KEY_SECRET}.`);
}

import type { Operation } from "../../../compiler/openapi/api.ts";
import { request } from "../../client/http.ts";
import { simpleReads } from "./reads.ts";
import { challengeIn, type CredentialHeader } from "./undeclared.ts";

const TIMEOUT_MS = 5000;

export const isDenied = (status: number): boolean => status === 401 || status === 403;

/** The status and headers of a read, or undefined if nothing answers. */
export async function ask(baseUrl: string, { pathParts }: Operation, headers?: Record<string, string>) {
  const init = {
    headers: { accept: "application/json", ...headers },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  const response = await request(baseUrl + pathParts.join(""), init).catch(() => undefined);
  await response?.body?.cancel();
  return response;
}

/**
 * For a document that names no server, OpenAPI says that the API is at the root. But frameworks serve the document of
 * an API that is mounted deeper too, so a read is tried at the usual places on the document's own origin.
 */
export async function probeServer(
  document: URL,
  operations: Operation[],
  headers?: Record<string, string>,
): Promise<{ baseUrl: string; wants?: CredentialHeader } | undefined> {
  const [read] = simpleReads(operations);
  if (!read) return undefined;
  for (const baseUrl of new Set(
    ["/", ".", "/api"].map((path) => new URL(path, document).href.replace(/\/$/, "")),
  )) {
    const response = await ask(baseUrl, read, headers);
    if (response?.status === 401) return { baseUrl, wants: challengeIn(response.headers) };
    // A single-page app answers every path with its HTML.
    const isHtml = response?.headers.get("content-type")?.includes("html");
    if (response && !isHtml && response.status !== 404) return { baseUrl };
  }
  return undefined;
}

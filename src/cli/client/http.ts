import { valueAt } from "../../compiler/source/source.ts";
import { CliError } from "../terminal/error.ts";

const TIMEOUT_MS = 30_000;

export function unreachable(url: string | URL, error: unknown): CliError {
  const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  return new CliError(`Could not reach ${new URL(url).origin}: ${cause?.code ?? cause?.message ?? message}.`);
}

/** Redirects are not followed, since a request may carry a key. */
export async function request(url: string | URL, init: RequestInit = {}): Promise<Response> {
  try {
    return await fetch(url, {
      ...init,
      redirect: "manual",
      signal: init.signal ?? AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch (error) {
    throw unreachable(url, error);
  }
}

export const jsonOf = (response: Response): Promise<unknown> => response.json().catch(() => undefined);

/** A request to the Worker. An error status is thrown, with the Worker's message. */
export async function requestWorker(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await request(url, init);
  if (response.ok) return response;
  const message = valueAt(await jsonOf(response), ["error", "message"]);
  const reason = typeof message === "string" ? message : "Is that the deployment's URL?";
  throw new CliError(`${String(url)} answered ${response.status}. ${reason}`);
}

/** Sends JSON-RPC text over Streamable HTTP. */
export const postMessage = (
  url: string,
  body: string,
  headers: Record<string, string>,
  signal: AbortSignal,
): Promise<Response> =>
  request(url, {
    method: "POST",
    headers: {
      ...headers,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body,
    signal,
  });

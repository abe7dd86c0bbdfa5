import type { HttpLimits } from "../../catalog/request.ts";
import { readBounded } from "../../formats/http/read-bounded.ts";
import type { CallState } from "../core/call.ts";
import type { Fetch } from "../core/context.ts";
import { ToolError } from "../core/tool-error.ts";
import type { MemoryBudget } from "../limits/memory-budget.ts";
import type { EncodedBody } from "../request/body.ts";
import type { HeaderMap } from "../request/headers.ts";
import type { TemplateContext } from "../request/template-context.ts";
import { serviceFor } from "./binding.ts";
import { mayFollow } from "./destination.ts";

export interface UpstreamRequest {
  method: string;
  url: URL;
  headers: HeaderMap;
  body?: EncodedBody["content"];
  limits: HttpLimits;
  templates: TemplateContext;
  /** Set where it carries an OAuth token, which stays in its origin. */
  client?: unknown;
}

export interface UpstreamResponse {
  status: number;
  headers: Headers;
  url: URL;
  /** Empty where it would never be shown: a redirect, a 5xx, or a 4xx that is too large. */
  body: Uint8Array;
}

export interface SendOptions {
  fetch: Fetch;
  signal?: AbortSignal;
  state: CallState;
  budget: MemoryBudget;
  /** Gives more headers, for the request and for each redirect that is followed. */
  sign?: (url: URL, init: RequestInit) => Promise<Record<string, string>>;
}

export const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** The runtime undoes only gzip and Brotli. Any other would be shown as garbage, and could not be redacted. */
const UNDECODED = /deflate|zstd|compress/i;
const NO_BODY = new Uint8Array();

/** One request, its redirects and its body, within one timeout. */
export async function send(request: UpstreamRequest, options: SendOptions): Promise<UpstreamResponse> {
  const { signal, state, budget } = options;
  const { timeoutMs, maxResponseBytes } = request.limits;
  const cancelled = () => new ToolError("cancelled", "The call was cancelled.");
  if (signal?.aborted) throw cancelled();

  const controller = new AbortController();
  const abort = () => controller.abort();
  // Only the warm-up has no timeout: workerd allows no timer at start-up.
  const timer = timeoutMs > 0 ? setTimeout(abort, timeoutMs) : null;
  signal?.addEventListener("abort", abort);
  const startedAt = Date.now();
  let body: Uint8Array | undefined;
  try {
    const { response, url } = await follow(request, controller.signal, options);
    const { status, headers } = response;
    const isShown = status < 500 && !REDIRECTS.has(status) && request.method !== "HEAD";
    if (isShown && status < 300 && UNDECODED.test(headers.get("content-encoding") ?? "")) {
      throw new ToolError(
        "bad_response",
        "The API's response is compressed in a way that was not asked for. Tell the server's operator.",
      );
    }
    body = isShown ? await readBounded(response, maxResponseBytes, budget.take) : undefined;
    if (!body && isShown && status < 400) {
      throw new ToolError(
        "too_large",
        `The API's response is too large: over ${maxResponseBytes} bytes. Ask for less, with a filter or a smaller page.`,
      );
    }
    return { status, headers, url, body: body ?? NO_BODY };
  } catch (error) {
    if (error instanceof ToolError) throw error;
    if (signal?.aborted) throw cancelled();
    if (controller.signal.aborted) {
      throw new ToolError(
        "timeout",
        `The API timed out: no full answer within ${timeoutMs} ms. Try again later, or ask for less.`,
      );
    }
    if (state.status)
      throw new ToolError("bad_response", "The API's response broke off or was corrupt. Try again later.");
    throw new ToolError("unreachable", "The API is unreachable. Try again later.");
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
    if (!body) abort(); // lets go of a connection whose body is unread
    state.upstreamMs = Date.now() - startedAt;
  }
}

function effectOf(status: number): CallState["effect"] {
  if (status < 300) return "done";
  // With 408 and 499 a gateway says that it stopped waiting, and the API behind it may have gone on.
  return status >= 400 && status < 500 && status !== 408 && status !== 499 ? "refused" : "unknown";
}

/** `fetch` would follow a redirect to any host with the credentials still attached. */
async function follow(request: UpstreamRequest, signal: AbortSignal, { fetch, sign, state }: SendOptions) {
  let { method, url, headers, body } = request;
  let isOwnStatus = true;
  for (let redirects = 0; ; redirects++) {
    const init = { method, headers: Object.fromEntries(headers), body };
    if (sign) Object.assign(init.headers, await sign(url, init));
    const transport = serviceFor(url, request.templates.call) ?? { fetch };
    state.status = undefined;
    state.effect &&= "unknown";
    const response = await transport.fetch(url.href, {
      ...init,
      signal,
      redirect: "manual",
      // Cloudflare's cache is keyed by URL alone, so it would give one caller's file to another.
      cache: "no-store",
    });
    const { status } = response;
    state.status = status;
    if (state.effect && isOwnStatus) state.effect = effectOf(status);

    const location = REDIRECTS.has(status) ? response.headers.get("location") : null;
    const next = location === null ? null : URL.parse(location, url.href);
    if (!next || redirects >= request.limits.followRedirects || !mayFollow(url, next, request))
      return { response, url };

    await response.body?.cancel();
    url = next;
    // RFC 9110, section 15.4. Only 307 and 308 promise that a write was not acted on.
    isOwnStatus &&= status >= 307;
    const isRead = ["GET", "HEAD"].includes(method) || (method === "QUERY" && status !== 303);
    if (status < 307 && !isRead) {
      [method, body] = ["GET", undefined];
      headers = new Map([...headers].filter(([name]) => name !== "content-type"));
    }
  }
}

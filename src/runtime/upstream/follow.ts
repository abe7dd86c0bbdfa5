import { type Effect, ToolError } from "../core/tool-error.ts";
import { serviceFor } from "./binding.ts";
import { mayFollow } from "./destination.ts";
import { downloadHeaders, isSigned, mayDownload } from "./download.ts";
import type { SendOptions, UpstreamRequest } from "./request.ts";

export const REDIRECTS = new Set([301, 302, 303, 307, 308]);

const TOO_MANY_REQUESTS =
  "Cloudflare allows no more requests in this call: 50 on its free plan. Do the rest in another call, with fewer requests in each.";

const SIGN_IN_PAGE = /(?:^|[/._-])(?:log[_-]?[io]n|sign[_-]?in|sso|auth|authori[sz]e|error)(?:[/.]|$)/i;

/** One request of a chain of redirects. */
interface Hop extends Pick<UpstreamRequest, "method" | "url" | "headers" | "body"> {
  /** It has left the API, and carries nothing of the first request. */
  isDownload?: true;
}

/** `fetch` would follow a redirect to any host with the credentials still attached. */
export async function follow(request: UpstreamRequest, signal: AbortSignal, options: SendOptions) {
  const { fetch, sign, state } = options;
  let hop: Hop = request;
  let isOwnStatus = true;
  for (let redirects = 0; ; redirects++) {
    const { method, url, headers, body, isDownload } = hop;
    const init = { method, headers: Object.fromEntries(headers), body };
    if (sign && !isDownload) Object.assign(init.headers, await sign(url, init));
    const transport = serviceFor(url, request.templates.call) ?? { fetch };
    state.status = undefined;
    const { effect } = state;
    if (isOwnStatus) state.effect &&= "unknown";
    const sending = async () =>
      transport.fetch(url.href, {
        ...init,
        signal,
        redirect: "manual",
        // Cloudflare's cache is keyed by URL alone, so it would give one caller's file to another.
        cache: "no-store",
      });
    const response = await sending().catch((error: unknown) => {
      if (!/too many subrequests/i.test(String(error))) throw error;
      state.effect = effect;
      throw new ToolError("limited", TOO_MANY_REQUESTS);
    });
    const { status } = response;
    const location = REDIRECTS.has(status) ? response.headers.get("location") : null;
    const target = location === null ? null : URL.parse(location, url.href);
    state.status = status;
    if (isOwnStatus) state.effect &&= effectOf(status, target);

    const mayGoOn = target && redirects < request.limits.followRedirects;
    const next = mayGoOn && nextHop(hop, status, target, request, state.effect === undefined);
    if (!next) return { response, url };
    await response.body?.cancel();
    hop = next;
    isOwnStatus &&= status >= 307;
  }
}

/** RFC 9110, section 15.4: 303 points at a write's outcome, and 307 and 308 say that it was not acted on. */
function effectOf(status: number, target: URL | null): Effect {
  if (status < 300) return "done";
  if (status === 303) return target && SIGN_IN_PAGE.test(target.host + target.pathname) ? "unknown" : "done";
  if (status === 307 || status === 308) return "refused";
  // With 408 and 499 a gateway says that it stopped waiting, and the API behind it may have gone on.
  return status >= 400 && status < 500 && status !== 408 && status !== 499 ? "refused" : "unknown";
}

/** Undefined where the redirect must not be followed. */
function nextHop(
  hop: Hop,
  status: number,
  url: URL,
  request: UpstreamRequest,
  isRead: boolean,
): Hop | undefined {
  const { limits, templates } = request;
  if (limits.onlyResends && (status < 307 || url.origin !== hop.url.origin)) return undefined;
  const isBodiless = hop.method === "GET" || hop.method === "HEAD";
  const keepsMethod = status >= 307 || isBodiless || (hop.method === "QUERY" && status !== 303);
  if (!hop.isDownload && mayFollow(hop.url, url, request)) {
    if (keepsMethod) return { ...hop, url };
    return {
      method: "GET",
      url,
      headers: new Map([...hop.headers].filter(([name]) => name !== "content-type")),
    };
  }

  const isDownload =
    isRead && (isBodiless || !keepsMethod) && (hop.isDownload || limits.expectsRedirect || isSigned(url));
  if (!isDownload || !mayDownload(request.url, hop.url, url, templates)) return undefined;
  return { method: keepsMethod ? hop.method : "GET", url, headers: downloadHeaders(hop.headers), isDownload };
}

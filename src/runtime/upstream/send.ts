import { essenceOf } from "../../formats/http/media-type.ts";
import { startTimer } from "../core/timer.ts";
import { cancelled, ToolError } from "../core/tool-error.ts";
import { follow, REDIRECTS } from "./follow.ts";
import { mayBeEndless, readBody } from "./read-body.ts";
import type { SendOptions, UpstreamRequest } from "./request.ts";

export type { SendOptions, UpstreamRequest };

export interface UpstreamResponse {
  /** Of the request. */
  method: string;
  status: number;
  headers: Headers;
  /** Its `Content-Type`, without parameters and in lower case. */
  mediaType: string;
  url: URL;
  /** Empty for a redirect, and for an error whose body could not be read. */
  body: Uint8Array;
  /** Why `body` is only the start of a stream. It is the call's error if that start is of no use. */
  interruption?: ToolError;
}

const NO_BODY = new Uint8Array();

/** One request, its redirects and its body, within one timeout. */
export async function send(request: UpstreamRequest, options: SendOptions): Promise<UpstreamResponse> {
  const { signal, state, budget } = options;
  const { method } = request;
  const { timeoutMs, maxResponseBytes } = request.limits;
  if (signal?.aborted) throw cancelled();

  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = startTimer(request.templates.call, abort, timeoutMs);
  signal?.addEventListener("abort", abort);

  function explained(error: unknown): ToolError {
    if (error instanceof ToolError) return error;
    if (signal?.aborted) return cancelled();
    if (controller.signal.aborted) {
      const retry = state.effect ? "Try again later." : "Try again later, or ask for less.";
      return new ToolError("timeout", `The API timed out: no full answer within ${timeoutMs} ms.`, { retry });
    }
    const retry = "Try again later.";
    if (state.status)
      return new ToolError("bad_response", "The API's response broke off or was corrupt.", { retry });
    // A connection that dropped after the request looks the same as one that was refused.
    return new ToolError(
      "unreachable",
      state.effect ? "The API gave no answer." : "The API is unreachable.",
      { retry },
    );
  }

  const startedAt = Date.now();
  let body: Uint8Array | undefined;
  try {
    const { response, url } = await follow(request, controller.signal, options);
    const { status, headers } = response;
    // A repeated header arrives joined by a comma.
    const mediaType = essenceOf(headers.get("content-type")?.split(",", 1)[0] ?? "");
    const head = { method, status, headers, mediaType, url };
    if (REDIRECTS.has(status) || method === "HEAD") return { ...head, body: NO_BODY };
    const arrived: Uint8Array[] = [];
    try {
      body = await readBody(response, maxResponseBytes, budget, arrived);
      return { ...head, body };
    } catch (error) {
      const interruption = explained(error);
      if (status >= 400 && interruption.kind !== "cancelled") return { ...head, body: NO_BODY };
      if (arrived.length === 0 || !mayBeEndless(response, interruption)) throw interruption;
      return { ...head, body: await new Blob(arrived).bytes(), interruption };
    }
  } catch (error) {
    throw explained(error);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
    if (!body) abort(); // lets go of a connection whose body is unread
    state.upstreamMs = Date.now() - startedAt;
  }
}

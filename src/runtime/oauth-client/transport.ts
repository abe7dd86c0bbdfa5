import { allowInsecureRequests, customFetch, type CustomFetchOptions } from "oauth4webapi";
import { isSecure, type ServiceBinding } from "../../catalog/server.ts";
import { readBounded } from "../../formats/http/read-bounded.ts";
import { isObject } from "../../formats/json/objects.ts";
import type { Fetch } from "../core/context.ts";
import { USER_AGENT } from "../request/headers.ts";
import { ProviderError } from "./error.ts";

/** Long, since giving up on a refresh that then succeeds would lose a rotating token. */
const TIMEOUT_MS = 20_000;
const MAX_RESPONSE_BYTES = 64 * 1024;

export interface Transport {
  fetch: Fetch;
  binding?: ServiceBinding;
}

type Answer = { status: number; json: Record<string, unknown> };

/** The options that make oauth4webapi send through `transport`, within bounds. `mend` sees each answer first. */
export function sendingBy({ fetch, binding }: Transport, mend = (answer: Answer) => answer) {
  async function send(url: string, options: CustomFetchOptions<string, unknown>): Promise<Response> {
    const { origin } = new URL(url);
    const failed = (why: string) => new ProviderError("unavailable", `${origin} ${why}.`);
    if (!isSecure(new URL(url), binding)) throw failed("is plain http");
    let status, body;
    try {
      const response = await fetch(url, {
        method: options.method,
        headers: { ...options.headers, "user-agent": USER_AGENT },
        body: options.body as BodyInit | undefined,
        redirect: "manual",
        cache: "no-store",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      [status, body] = [response.status, await readBounded(response, MAX_RESPONSE_BYTES)];
    } catch {
      throw failed("could not be reached");
    }
    if (!body) throw failed(`answered with over ${MAX_RESPONSE_BYTES} bytes`);
    if (![200, 400, 401, 403].includes(status)) throw failed(`answered ${status}`);
    const json: unknown = await new Response(body).json().catch(() => undefined);
    const answer = mend({ status, json: isObject(json) ? json : {} });
    return Response.json(answer.json, { status: answer.status });
  }
  // `send` holds to our own rule, which lets plain http go to loopback.
  return { [customFetch]: send, [allowInsecureRequests]: true };
}

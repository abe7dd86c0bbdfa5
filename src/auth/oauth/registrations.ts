import type { WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { askLimiter } from "../../runtime/limits/ask.ts";
import { BoundedMap } from "../../runtime/platform/bounded-map.ts";
import { clientNetwork } from "../callers/address.ts";

const PER_MINUTE_FOR_AN_ADDRESS = 30;
/** So that no one address can use up the day. */
const SHARE_OF_AN_ADDRESS = 1 / 3;
const EVERYONE = "";

/** Refusals that still hold, which cost no Durable Object request. */
const refusedUntil = new BoundedMap<string, number>(1000);

/** Anyone may register a client, and each is a KV write. Gives the refusal, if there is one. */
export async function admitRegistration(context: WorkerContext): Promise<HttpError | undefined> {
  const network = clientNetwork(context.request);
  const waitMs = Math.max(refusedUntil.get(network) ?? 0, refusedUntil.get(EVERYONE) ?? 0) - Date.now();
  if (waitMs > 0) return tooMany(waitMs);

  const { oauth } = context.catalog.settings;
  const perDay = oauth === "off" ? 0 : oauth.registrationsPerDay;
  const forAddress = {
    perMinute: PER_MINUTE_FOR_AN_ADDRESS,
    perDay: Math.ceil(perDay * SHARE_OF_AN_ADDRESS),
  };
  // The address is passed as the limiter's "tool", so one object decides both limits in one round trip.
  const admission = await askLimiter(context, "registrations", async (limiter) =>
    limiter.admit({ tool: network, total: { perDay }, forTool: forAddress, leaseMs: 0 }),
  );
  if (admission?.status === "admitted") return undefined;
  if (admission?.status !== "limited")
    return new HttpError(503, "The rate limiter could not be reached. Try again shortly.");
  refusedUntil.set(admission.scope === "total" ? EVERYONE : network, Date.now() + admission.retryInMs);
  return tooMany(admission.retryInMs);
}

function tooMany(waitMs: number): HttpError {
  const seconds = String(Math.ceil(waitMs / 1000));
  return new HttpError(429, `Too many clients have registered. Try again in ${seconds} s.`, {
    headers: { "Retry-After": seconds },
  });
}

import { createLocalJWKSet, createRemoteJWKSet, customFetch, type JWTVerifyGetKey } from "jose";
import { readBounded } from "../../formats/http/read-bounded.ts";
import { BoundedMap } from "../../runtime/platform/bounded-map.ts";

const MAX_JWKS_BYTES = 262_144;
const TIMES = { timeoutDuration: 5000, cacheMaxAge: 600_000, cooldownDuration: 30_000 };

/** jose would ask a failing issuer again for each JWT, and anyone can send us JWTs. */
const PAUSE_AFTER_FAILURE_MS = 5000;

/** Its message is for the operator, and is empty while an issuer that failed is being left alone. */
export class KeySetUnavailable extends Error {}

const keySets = new BoundedMap<string, JWTVerifyGetKey>(100);
const pausedUntil = new Map<string, number>();

export function keySetAt(url: string): JWTVerifyGetKey {
  return keySets.remember(url, () =>
    createRemoteJWKSet(new URL(url), { ...TIMES, [customFetch]: fetchOrRefuse }),
  );
}

async function fetchOrRefuse(url: string, init: RequestInit): Promise<Response> {
  if (Date.now() >= (pausedUntil.get(url) ?? 0)) {
    try {
      return await fetchKeySet(url, init);
    } catch (error) {
      pausedUntil.set(url, Date.now() + PAUSE_AFTER_FAILURE_MS);
      throw new KeySetUnavailable(`The JWKS at ${url} could not be read: ${(error as Error).message}`);
    }
  }
  throw new KeySetUnavailable();
}

async function fetchKeySet(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.status !== 200) throw new Error(`its status is ${response.status}`);
  const body = await readBounded(response, MAX_JWKS_BYTES);
  if (!body) throw new Error(`it is over ${MAX_JWKS_BYTES} bytes`);
  // Throws on what is no key set, so that the issuer's fault is not taken for the caller's.
  createLocalJWKSet(JSON.parse(new TextDecoder().decode(body)));
  return new Response(body);
}

import { own } from "../../catalog/json.ts";
import { MIN_OWNER_KEY_LENGTH, type Rules } from "../../catalog/settings.ts";
import { BoundedMap } from "../bounded-map.ts";
import { sha256 } from "../digest.ts";
import type { Env } from "../env.ts";
import { settings } from "../store.ts";
import type { Caller } from "./caller.ts";

const hashes = new BoundedMap<string, string>(1000);
const ownerRules: Rules = { servers: ["*"], rateLimit: settings.rateLimit };

export async function hashKey(key: string): Promise<string> {
  let hash = hashes.get(key);
  if (hash === undefined) hashes.set(key, (hash = await sha256(key)));
  return hash;
}

export const keyCallerId = (hash: string): string => `key:${hash}`;

export const hasOwnerKey = (env: Env): env is Env & { POSTERN_KEY: string } =>
  (env.POSTERN_KEY?.length ?? 0) >= MIN_OWNER_KEY_LENGTH;

/** Keys are compared by their hashes, so the time that a comparison takes says nothing of the key. */
export async function callerWithKeyHash(hash: string, env: Env): Promise<Caller | undefined> {
  const id = keyCallerId(hash);
  const key = own(settings.keys, hash);
  if (key) return { id, ...key, standing: "key" };
  const isOwner = hasOwnerKey(env) && hash === (await hashKey(env.POSTERN_KEY));
  return isOwner ? { id, name: "owner", rules: ownerRules, standing: "owner" } : undefined;
}

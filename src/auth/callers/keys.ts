import { own } from "../../formats/json/objects.ts";
import { MIN_OWNER_KEY_LENGTH, OWNER_KEY_SECRET, type Rules } from "../../catalog/settings.ts";
import { BoundedMap } from "../../runtime/platform/bounded-map.ts";
import { sha256 } from "../../runtime/platform/digest.ts";
import { type Env, envValue } from "../../runtime/platform/env.ts";
import { settings } from "../../runtime/core/catalog.ts";
import type { Caller } from "../../runtime/core/caller.ts";

const ownerRules: Rules = { servers: ["*"], rateLimit: settings.rateLimit };

/** Only of real keys, so that strangers can neither fill the memory nor push these out. */
const hashes = new BoundedMap<string, string>(1000);

export const keyCallerId = (hash: string): string => `key:${hash}`;

/** Trimmed, since a piped secret often ends in a line break, which no header can carry. */
export function ownerKeyIn(env: Env): string | undefined {
  const key = envValue(env, OWNER_KEY_SECRET)?.trim() ?? "";
  return key.length >= MIN_OWNER_KEY_LENGTH ? key : undefined;
}

async function hashOfRealKey(key: string): Promise<string> {
  let hash = hashes.get(key);
  if (hash === undefined) hashes.set(key, (hash = await sha256(key)));
  return hash;
}

/** Whose key this is, whether or not it is in force. */
export async function holderOf(key: string, env: Env): Promise<Caller | undefined> {
  const hash = hashes.get(key) ?? (await sha256(key));
  const caller = await callerWithKeyHash(hash, env);
  if (caller) hashes.set(key, hash);
  return caller;
}

/** Keys are compared by their hashes, so the time that a comparison takes says nothing of the key. */
export async function callerWithKeyHash(hash: string, env: Env): Promise<Caller | undefined> {
  const id = keyCallerId(hash);
  const key = own(settings.keys, hash);
  if (key) return { id, ...key, standing: "key" };
  const ownerKey = ownerKeyIn(env);
  const isOwner = ownerKey !== undefined && hash === (await hashOfRealKey(ownerKey));
  return isOwner ? { id, name: "owner", rules: ownerRules, standing: "owner" } : undefined;
}

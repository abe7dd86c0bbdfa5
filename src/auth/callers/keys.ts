import { OWNER_KEY_SECRET } from "../../catalog/settings.ts";
import { own } from "../../formats/json/objects.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { BoundedMap } from "../../runtime/platform/bounded-map.ts";
import { sha256 } from "../../runtime/platform/digest.ts";
import { type Env, strongKeyIn } from "../../runtime/platform/env.ts";

const EVERY_SERVER_GLOBS = ["*"];

/** Only of real keys, so that strangers can neither fill the memory nor push these out. */
const hashes = new BoundedMap<string, string>(1000);

export const keyCallerId = (hash: string): string => `key:${hash}`;

export const ownerKeyIn = (env: Env): string | undefined => strongKeyIn(env, OWNER_KEY_SECRET);

async function hashOfRealKey(key: string): Promise<string> {
  let hash = hashes.get(key);
  if (hash === undefined) hashes.set(key, (hash = await sha256(key)));
  return hash;
}

/** Whose key this is, whether or not it is in force. */
export async function holderOf(context: WorkerContext, key: string): Promise<Caller | undefined> {
  const hash = hashes.get(key) ?? (await sha256(key));
  const caller = await callerWithKeyHash(context, hash);
  if (caller) hashes.set(key, hash);
  return caller;
}

/** Keys are compared by their hashes, so the time that a comparison takes says nothing of the key. */
export async function callerWithKeyHash(
  { catalog: { settings }, env }: WorkerContext,
  hash: string,
): Promise<Caller | undefined> {
  const id = keyCallerId(hash);
  const key = own(settings.keys, hash);
  if (key) return { id, ...key, role: "key" };
  const ownerKey = ownerKeyIn(env);
  const isOwner = ownerKey !== undefined && hash === (await hashOfRealKey(ownerKey));
  const rules = { servers: EVERY_SERVER_GLOBS, rateLimit: settings.rateLimit };
  return isOwner ? { id, name: "owner", rules, role: "owner" } : undefined;
}

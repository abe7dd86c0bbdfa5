import type { Env } from "../env.ts";
import type { Caller } from "./caller.ts";
import { callerWithKeyHash, hashKey } from "./keys.ts";
import { isRevoked } from "./revocation.ts";

/** The caller whose key this is, if it is good now and here. */
export async function callerWithKey(key: string, env: Env): Promise<Caller | undefined> {
  return ifInForce(await callerWithKeyHash(await hashKey(key), env), env);
}

export async function ifInForce(caller: Caller | undefined, env: Env): Promise<Caller | undefined> {
  if (!caller) return undefined;
  const { expires, environments } = caller.rules;
  if (expires !== undefined && Date.now() >= expires) return undefined;
  if (environments && !environments.includes(env.POSTERN_ENVIRONMENT ?? "")) return undefined;
  return caller.standing === "key" && (await isRevoked(caller.id, env)) ? undefined : caller;
}

export function credentialOf({ headers }: Request): string | undefined {
  return headers.get("x-api-key") ?? /^Bearer +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

export async function authenticate(request: Request, env: Env): Promise<Caller | undefined> {
  const credential = credentialOf(request);
  return credential === undefined ? undefined : callerWithKey(credential, env);
}

/** Whether `text` holds what the caller signed in with, which must never go upstream. */
export function carriesCredential(request: Request, text: string): boolean {
  const credential = credentialOf(request);
  return Boolean(credential && text.includes(credential));
}

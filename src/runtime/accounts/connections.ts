import { MIN_SECRET_LENGTH } from "../../catalog/settings.ts";
import { isOurCredential } from "../../policy/credentials.ts";
import type { Caller } from "../core/caller.ts";
import type { ObjectContext } from "../core/context.ts";
import { HttpError } from "../core/http-error.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { storedCredentials } from "../redaction/held.ts";
import type { Lookup } from "./account.ts";
import { askAccount, DIRECTORY } from "./ask.ts";
import type { Credential, StoredCredential } from "./credential-store.ts";
import type { CredentialSlot } from "./slot.ts";

export const MAX_CREDENTIAL_BYTES = 8192;
/** How long an isolate uses a credential without asking again, and so how long a removal takes to reach it. */
const TRUST_MS = 30_000;

/** By caller, then by slot. A missing credential is not remembered, so a new one works at once. */
const trusted = new BoundedMap<string, Map<string, Credential & { until: number }>>(1000);

export const forgetCredentials = (callerId: string): void => void trusted.delete(callerId);

/** One for each slot, in at most one request. `rejected` holds values to which the API has answered 401. */
export async function credentialsIn(
  context: ObjectContext,
  { id }: Caller,
  slots: CredentialSlot[],
  { isFresh = false, rejected = [] as string[] },
): Promise<Lookup<Credential>[]> {
  const askedAt = Date.now();
  // If the caller is forgotten while we wait, the answer lands in a map that nobody reads.
  const known = trusted.remember(id, () => new Map());
  const cached = slots.flatMap((slot) => known.get(slot.id) ?? []).filter(({ until }) => until > askedAt);
  if (!isFresh && cached.length === slots.length) return cached;

  const found = await askAccount(context, id, "credentials", slots, rejected);
  for (const [index, slot] of slots.entries()) {
    const credential = found[index];
    if (typeof credential !== "object") known.delete(slot.id);
    else
      known.set(slot.id, {
        ...credential,
        until: Math.min(askedAt + TRUST_MS, credential.renewAt ?? Infinity),
      });
  }
  return found;
}

/** A pasted value, without the line break that often follows it. */
export function pastedCredential(written: string): StoredCredential {
  const value = written.trim();
  if (new TextEncoder().encode(value).length > MAX_CREDENTIAL_BYTES)
    throw new HttpError(413, `The value is over ${MAX_CREDENTIAL_BYTES} bytes.`);
  if (value.length < MIN_SECRET_LENGTH)
    throw new HttpError(400, `The value is under ${MIN_SECRET_LENGTH} characters, too short to redact.`);
  if (/[\p{Cc}\ufffd]/u.test(value)) throw new HttpError(400, "The value must be one line of UTF-8 text.");
  if (isOurCredential(value))
    throw new HttpError(
      400,
      "That is a Postern key, which is never sent to an API. Give the API's own credential.",
    );
  return { kind: "pasted", value };
}

export async function connect(
  context: ObjectContext,
  { id, name }: Caller,
  slot: CredentialSlot,
  credential: StoredCredential,
): Promise<void> {
  // The directory comes first, so that nothing is stored that the owner cannot find.
  await askAccount(context, DIRECTORY, "enrol", { id, name });
  const isSaved = await askAccount(context, id, "save", slot.id, credential).finally(() =>
    forgetCredentials(id),
  );
  if (!isSaved)
    throw new HttpError(429, "Too many credentials were stored. Try again in a minute.", {
      headers: { "Retry-After": "60" },
    });
  if (credential.kind !== "signIn")
    storedCredentials.hold(
      credential.kind === "pasted" ? credential.value : credential.tokens.access,
      slot.hosts,
    );
}

export const disconnect = (context: ObjectContext, { id }: Caller, slotId: string): Promise<void> =>
  askAccount(context, id, "remove", slotId).finally(() => forgetCredentials(id));

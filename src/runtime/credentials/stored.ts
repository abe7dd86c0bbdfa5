import { type RequestPlan, secretNamesIn } from "../../catalog/request.ts";
import { credentialsIn } from "../accounts/connections.ts";
import type { Credential } from "../accounts/credential-store.ts";
import { connectUrl, type CredentialSlot, slotOf } from "../accounts/slot.ts";
import type { Call, CallState } from "../core/call.ts";
import { ConnectionNeeded, mayHaveHappened, ToolError } from "../core/tool-error.ts";
import { memoized } from "../platform/memoized.ts";
import { hasStorageKey } from "../platform/sealing.ts";
import { storedCredentials } from "../redaction/held.ts";

/** The credentials that callers store for themselves, as a call uses them. */

type Held = Credential & { slot: CredentialSlot };

/** By slot. A call keeps what it first read, so its confirmation and its request are for the same account. */
const heldByCall = new WeakMap<CallState, Map<string, Held>>();

export const secretNamesOf = memoized(secretNamesIn);

async function connectionNeeded(call: Call, problem: string): Promise<ConnectionNeeded> {
  const url = await connectUrl(call, call.server.info.name, call.caller);
  const advice =
    "Give the user this link, and call again once they have connected. Never ask them for the credential.";
  return new ConnectionNeeded(`${problem} ${advice}\n${url}`, url);
}

async function load(call: Call, slots: CredentialSlot[], rejected?: string[]): Promise<void> {
  const { caller, tool, state, server } = call;
  const options = { isFresh: Boolean(tool.confirm || rejected), rejected };
  const found = await credentialsIn(call, caller, slots, options).catch((error: Error) => {
    throw new ToolError("unavailable", error.message);
  });
  const held = heldByCall.get(state) ?? new Map<string, Held>();
  heldByCall.set(state, held);
  for (const [index, slot] of slots.entries()) {
    const credential = found[index];
    if (credential === "unavailable")
      throw new ToolError(
        "unavailable",
        "The user's token could not be renewed. They are still connected: try again later.",
      );
    if (typeof credential !== "object")
      throw await connectionNeeded(
        call,
        `The user's own ${slot.name} for ${server.info.name} is not connected.`,
      );
    held.set(slot.id, { ...credential, slot });
    storedCredentials.hold(credential.value, slot.hosts);
  }
}

/** The stored credentials that a request needs. If one is missing, the call ends with a link. */
export async function storedFor(call: Call, plan: RequestPlan): Promise<Held[]> {
  const slots = secretNamesOf(plan).flatMap((name) => slotOf(call.server.info, name, call.caller) ?? []);
  if (slots.length === 0 || !hasStorageKey(call.env)) return [];
  const lacking = slots.filter(({ id }) => !heldByCall.get(call.state)?.has(id));
  if (lacking.length > 0) await load(call, lacking);
  return slots.flatMap(({ id }) => heldByCall.get(call.state)?.get(id) ?? []);
}

/** Changes when the caller replaces a credential that the request uses. */
export const storedAccountsOf = async (call: Call, plan: RequestPlan): Promise<string[]> =>
  (await storedFor(call, plan)).map(({ version }) => version);

/** A slow call's credentials may have been forgotten by the time that its response is redacted. */
export function holdStored({ state }: Call): void {
  for (const { value, slot } of heldByCall.get(state)?.values() ?? [])
    storedCredentials.hold(value, slot.hosts);
}

/**
 * For a call that failed with `error`. After a 401 its stored credentials are renewed, and this returns if
 * the call may be made again, which a write never may. Otherwise it throws what the call ends with.
 */
export async function renewAfter(call: Call, error: unknown, mayRepeat: boolean): Promise<void> {
  const { state } = call;
  const sent = [...(heldByCall.get(state)?.values() ?? [])];
  if (sent.length === 0 || state.status !== 401 || !(error instanceof ToolError)) throw error;
  const values = sent.map(({ value }) => value);
  const slots = sent.map(({ slot }) => slot);
  await load(call, slots, values).catch((failure: unknown) => {
    // The failure would advise calling again, which could repeat a write.
    throw mayHaveHappened(state.effect) ? error : failure;
  });
  const isRenewed = [...(heldByCall.get(state)?.values() ?? [])].some(({ value }) => !values.includes(value));
  if (isRenewed && mayRepeat && state.effect === undefined && !call.tool.confirm) return;
  const advice = mayHaveHappened(state.effect) ? "" : " Call again.";
  if (isRenewed) throw error.prefixed(`The user's token had expired, and has been renewed.${advice}`);
  const url = await connectUrl(call, call.server.info.name, call.caller);
  throw error.prefixed(`The API did not accept the user's own credential. They can replace it at ${url}`);
}

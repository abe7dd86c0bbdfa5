import { KEY_PREFIX } from "../catalog/settings.ts";
import type { Caller } from "../runtime/core/caller.ts";
import { urlOf, type WorkerContext } from "../runtime/core/context.ts";
import { seal, unseal } from "../runtime/platform/sealing.ts";
import { callerWithIdentity, type Identity } from "./callers/identity.ts";

/** A ticket is a value that a browser holds for us. It opens only here, for its purpose, and until it expires. */

export const issueTicket = (context: WorkerContext, purpose: string, value: unknown, seconds: number) =>
  seal(context.env, [urlOf(context, ""), purpose], { value, until: Date.now() + seconds * 1000 });

export async function readTicket<T>(context: WorkerContext, purpose: string, ticket: string) {
  const opened = await unseal<{ value: T; until: number }>(
    context.env,
    [urlOf(context, ""), purpose],
    ticket,
  );
  return opened && opened.value.until > Date.now() ? opened.value.value : undefined;
}

/** Starts the ticket that a person's console sends in place of a key, so that no endpoint takes a cookie. */
export const CONSOLE_TICKET_PREFIX = `${KEY_PREFIX}console.`;

export const issueConsoleTicket = async (context: WorkerContext, identity: Identity, seconds: number) =>
  CONSOLE_TICKET_PREFIX + (await issueTicket(context, "console", identity, seconds));

export async function callerWithConsoleTicket(
  context: WorkerContext,
  text: string,
): Promise<Caller | undefined> {
  const identity = await readTicket<Identity>(context, "console", text.slice(CONSOLE_TICKET_PREFIX.length));
  return identity && callerWithIdentity(context, identity);
}

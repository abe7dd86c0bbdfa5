import { askObjectWithRetry } from "../core/ask-object.ts";
import type { ObjectContext } from "../core/context.ts";
import { HttpError } from "../core/http-error.ts";
import type { Account } from "./account.ts";

/** The object that lists everyone who has an account. Every caller's id holds a colon, so none can have this name. */
export const DIRECTORY = "people";

/** What a `Limiter` offers, to reach the `Account` in it. */
export interface AccountHost {
  account(callerId: string, method: keyof Account, parameters: unknown[]): Promise<unknown>;
}

/** Calls a method of this caller's `Account`. Each is safe to repeat. */
export async function askAccount<Method extends keyof Account>(
  context: ObjectContext,
  callerId: string,
  method: Method,
  ...parameters: Parameters<Account[Method]>
): Promise<Awaited<ReturnType<Account[Method]>>> {
  const answer = await askObjectWithRetry(context, async () => {
    const host = context.env.LIMITER.getByName(callerId) as unknown as AccountHost;
    return { value: await host.account(callerId, method, parameters) };
  });
  if (!answer) throw new HttpError(503, "Stored accounts could not be reached. Try again shortly.");
  return answer.value as Awaited<ReturnType<Account[Method]>>;
}

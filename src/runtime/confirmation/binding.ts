import { referencesOf } from "../../catalog/request.ts";
import { CONFIRMATION_ARGUMENT, withUsedTools } from "../../catalog/tool.ts";
import type { Call, Input } from "../core/call.ts";
import { storedAccountsOf } from "../credentials/stored.ts";
import { sortKeys } from "../paging/token.ts";
import { sha256 } from "../platform/digest.ts";
import { envValue } from "../platform/env.ts";
import type { Fingerprint } from "./state.ts";

/** How the go-ahead arrives: as a tool argument, as the user's reply to the client, or on the approval page. */
export type Channel = "argument" | "question" | "approval";

/**
 * All but the arguments that decides whose records a call acts on. One caller may come with several: a
 * JWT for each of its tenants, or an upstream token for each of its accounts.
 */
async function accountOf(call: Call): Promise<unknown> {
  const {
    caller: { rules },
    tool,
    request,
    env,
  } = call;
  const plans = withUsedTools([tool]).flatMap(({ request }) => request ?? []);
  const values = plans.flatMap(referencesOf).map((reference) => {
    if (reference.kind === "requestHeader") return request.headers.get(reference.name);
    return reference.kind === "env" ? envValue(env, reference.name) : null;
  });
  const stored = await Promise.all(plans.map((plan) => storedAccountsOf(call, plan)));
  return [rules.vars, rules.secrets, values, ...stored.flat()];
}

export function argumentsOf({ input }: Call): Input {
  const { [CONFIRMATION_ARGUMENT]: _token, ...rest } = input;
  return rest;
}

async function hashOf(call: Call, ...particulars: unknown[]): Promise<string> {
  const bound = [call.caller.id, await accountOf(call), ...particulars, argumentsOf(call)];
  // The same arguments in another order are the same call.
  return sha256(JSON.stringify(bound, sortKeys));
}

/** What a token is good for. Stored tokens hold this hash, so a change to it voids them. */
export const bindingOf = (call: Call, channel: Channel): Promise<string> =>
  hashOf(call, channel, call.server.info.name, call.tool, ...(call.batch?.calls ?? []));

/** The tool as it is defined today, and the account that it would act on. */
export const definitionOf = (call: Call): Promise<string> =>
  hashOf({ ...call, input: {} }, call.server.info.name, call.tool);

/** The same for every repeat of a call, through any client and after any deploy. */
export const callIdOf = (call: Call): Promise<string> => hashOf(call, call.server.info.name, call.tool.name);

export async function fingerprintOf(call: Call, channels: Channel[]): Promise<Fingerprint> {
  const bindings = await Promise.all(channels.map((channel) => bindingOf(call, channel)));
  return { bindings, callId: await callIdOf(call), caller: call.caller.name };
}

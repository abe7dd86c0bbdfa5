import type { ServerInfo, ServiceBinding } from "../../catalog/server.ts";
import type { CodeFlow } from "../../catalog/oauth-client.ts";
import { own } from "../../formats/json/objects.ts";
import { isAnonymousId } from "../../policy/anonymous.ts";
import type { Caller } from "../core/caller.ts";
import { urlOf, type WorkerContext } from "../core/context.ts";
import { sha256 } from "../platform/digest.ts";

/** The place for one caller's own value of a secret. */
export interface CredentialSlot {
  /** Holds the hosts, so a value that was stored for some is never found for others. */
  id: string;
  name: string;
  hosts: string[];
  flow?: CodeFlow;
  binding?: ServiceBinding;
}

/** Strangers on a public server are told apart only by address, and an approver makes no calls. */
export const mayStore = ({ id, rules }: Caller): boolean => !isAnonymousId(id) && !rules.approver;

/** Undefined unless the secret is `perCaller`, and the caller's rules name no Worker secret for it. */
export function slotOf(
  { secrets, binding }: ServerInfo,
  name: string,
  caller: Caller,
): CredentialSlot | undefined {
  const secret = own(secrets, name);
  if (!secret?.perCaller || own(caller.rules.secrets, name) !== undefined || !mayStore(caller))
    return undefined;
  const { hosts, flow } = secret;
  const id = [name, hosts.toSorted().join(","), binding?.name].filter(Boolean).join(" ");
  return { id, name, hosts, flow, binding };
}

/** The secret's name and hosts, from the id of a slot that may no longer be in the catalog. */
export function parseSlotId(id: string): { secret: string; hosts: string[] } {
  const [secret = "", hosts = ""] = id.split(" ");
  return { secret, hosts: hosts.split(",") };
}

export const slotsOf = (info: ServerInfo, caller: Caller): CredentialSlot[] =>
  Object.keys(info.secrets).flatMap((name) => slotOf(info, name, caller) ?? []);

/** Says whom a link is for. It opens nothing: the page asks for proof of being that caller. */
export const linkTagOf = async ({ id }: Caller): Promise<string> =>
  (await sha256(`connect:${id}`)).slice(0, 20);

export const connectUrl = async (context: WorkerContext, server: string, caller: Caller): Promise<string> =>
  urlOf(context, `/connect/${server}/${await linkTagOf(caller)}`);

import { cutText } from "../../formats/text/cut.ts";
import { allowsTool, coversServer } from "../../policy/rules.ts";
import type { Caller } from "../core/caller.ts";
import type { ConfirmationState, Proposal, ToolName } from "./state.ts";

const MAX_MESSAGE_CHARS = 200;

/** All of an approval that a list needs. Unlike the arguments and the preview, it outlasts the link. */
export interface InboxEntry
  extends
    Pick<ConfirmationState, "status" | "expiresAt" | "decidedBy" | "ending">,
    Pick<Proposal, "server" | "tool" | "caller" | "callerId" | "message" | "askedAt" | "basis"> {
  id: string;
  isDestructive: boolean;
  spentAt?: number;
  /** The tools that an approver's rules must allow. */
  guarded: ToolName[];
}

export const distinctTools = (tools: ToolName[]): ToolName[] => [
  ...new Map(tools.map(({ server, tool }) => [`${server}/${tool}`, { server, tool }])).values(),
];

export function inboxEntryOf(id: string, state: ConfirmationState, proposal: Proposal): InboxEntry {
  const { status, expiresAt, decidedBy, ending, spentBy, batch } = state;
  const { server, tool, caller, callerId, message, askedAt, basis } = proposal;
  const guarded = batch?.calls.filter(({ by }) => by) ?? [];
  return {
    id,
    status,
    expiresAt,
    decidedBy,
    ending,
    spentAt: spentBy?.at,
    server,
    tool,
    caller,
    callerId,
    askedAt,
    basis,
    message: cutText(message, MAX_MESSAGE_CHARS),
    isDestructive: (batch?.calls ?? [proposal]).some(({ isDestructive }) => isDestructive),
    guarded: distinctTools(guarded.length > 0 ? guarded : [proposal]),
  };
}

/** An approver's rules say which calls it may decide. */
export function mayDecide({ id, rules: own, approves: rules = own }: Caller, entry: InboxEntry): boolean {
  if (id === entry.callerId) return true;
  const allows = ({ server, tool }: ToolName) =>
    coversServer(rules, server) && allowsTool({ ...rules, approver: false }, tool, false);
  return Boolean(rules.approver) && entry.guarded.every(allows);
}

export const maySee = (caller: Caller, entry: InboxEntry): boolean =>
  caller.role === "owner" || mayDecide(caller, entry);

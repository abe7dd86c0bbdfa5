import { callerWithIdentity } from "../../auth/callers/identity.ts";
import { keyCallerId } from "../../auth/callers/keys.ts";
import type { ApprovalStatus, ListedApproval } from "../../clients/approvals.ts";
import { type InboxEntry, mayDecide } from "../../runtime/confirmation/inbox-entry.ts";
import { basisHash } from "../../runtime/confirmation/proposal.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";

/** A call that has not reported back by then never will. */
const LONGEST_CALL_MS = 10 * 60_000;
const KEY_ID_PREFIX = keyCallerId("");

type KeyLookup = (keyHash: string) => Promise<Caller | undefined>;

/** Approvals as `viewer` sees them now. */
export function asListed(
  context: WorkerContext,
  viewer: Caller,
  entries: InboxEntry[],
): Promise<ListedApproval[]> {
  // Whether a key is revoked takes a request, so each is looked up once.
  const keys = new Map<string, ReturnType<KeyLookup>>();
  const keyWith: KeyLookup = (keyHash) => {
    const key = keys.get(keyHash) ?? callerWithIdentity(context, { keyHash });
    keys.set(keyHash, key);
    return key;
  };
  return Promise.all(
    entries.map(async (entry) => {
      const { id, askedAt, expiresAt, server, tool, caller, message, isDestructive, decidedBy } = entry;
      const status = await statusOf(context, entry, keyWith);
      return {
        id,
        status,
        askedAt: askedAt === undefined ? undefined : new Date(askedAt).toISOString(),
        expiresAt: new Date(expiresAt).toISOString(),
        server,
        tool,
        caller,
        message,
        isDestructive,
        decidedBy,
        httpStatus: entry.ending?.status,
        mayDecide: status === "waiting" && mayDecide(viewer, entry),
        mayWithdraw: status === "approved" && mayDecide(viewer, entry),
      };
    }),
  );
}

async function statusOf(
  context: WorkerContext,
  entry: InboxEntry,
  keyWith: KeyLookup,
): Promise<ApprovalStatus> {
  const { status, ending, spentAt = 0, expiresAt } = entry;
  if (status === "declined" || status === "void") return status;
  if (status === "spent")
    return ending?.result ?? (Date.now() - spentAt < LONGEST_CALL_MS ? "running" : "unknown");
  if (expiresAt <= Date.now()) return "expired";
  if (await isOutdated(context, entry, keyWith)) return "void";
  return status === "ready" ? "approved" : status;
}

/** The token would be refused: its key has ended, or a deploy has changed what the call would do. */
async function isOutdated(
  context: WorkerContext,
  { basis }: InboxEntry,
  keyWith: KeyLookup,
): Promise<boolean> {
  // Version 0.1.0 kept no basis, and bound its tokens to tools as it compiled them.
  if (!basis) return true;
  const isKeys = basis.callerId.startsWith(KEY_ID_PREFIX);
  const key = isKeys ? await keyWith(basis.callerId.slice(KEY_ID_PREFIX.length)) : undefined;
  return (isKeys && !key) || basis.hash !== (await basisHash(context, basis.tools, key));
}

import { unauthorised } from "../../auth/admit.ts";
import { authenticate } from "../../auth/authenticate.ts";
import { isDecision } from "../../clients/approvals.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { decide, detailsOf, listApprovals, readApproval, tooLate } from "./approvals.ts";

const json = (value: unknown) => Response.json(value, { headers: { "Cache-Control": "no-store" } });

/** `/approvals`, for the console and the CLI: the list, one approval, or a decision on it. */
export async function serveApprovals(
  context: WorkerContext,
  { id, decision }: { id?: string; decision?: string },
) {
  const caller = await authenticate(context);
  if (!caller) throw unauthorised(context);
  // A JWT or a client certificate may come with all that an agent sends, so neither shows that a person decides.
  if (caller.role === "guest") throw new HttpError(403, "Approvals take a key, or a person's sign-in.");
  if (!id) return json({ approvals: await listApprovals(context, caller) });

  const approval = await readApproval(context, id);
  if (!isDecision(decision)) return json(await detailsOf(context, caller, approval));
  const { details, stands } = await decide(context, caller, approval, decision);
  if (!stands) throw new HttpError(409, tooLate(details));
  return json(details);
}

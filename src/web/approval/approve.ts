import { callerWithIdentity } from "../../auth/callers/identity.ts";
import { allowsTool, coversServer } from "../../policy/rules.ts";
import { confirmationNamed } from "../../runtime/confirmation/ask.ts";
import type { Confirmation } from "../../runtime/confirmation/confirmation.ts";
import type { ConfirmationState } from "../../runtime/confirmation/state.ts";
import { askObjectWithRetry } from "../../runtime/core/ask-object.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { sha256 } from "../../runtime/platform/digest.ts";
import { isRandomId } from "../../runtime/platform/random-id.ts";
import { readOwnForm } from "../pages/form.ts";
import { showingErrors } from "../pages/page.tsx";
import { visitorOf } from "../session/visitor.ts";
import { answerApprovalPage, answerKeyPage, type Approval } from "./approval-page.tsx";

type AskLink = <T>(ask: (confirmation: DurableObjectStub<Confirmation>) => Promise<T>) => Promise<T>;

const unknownLink = () =>
  new HttpError(404, "This link has expired, or is not complete. Ask for the call to be made again.");

/** The link asks for a key or a sign-in, which shows the call. A decision takes either, or the page's pass. */
export function approve(context: WorkerContext, token: string): Promise<Response> {
  const { request } = context;
  const askLink: AskLink = async (ask) => {
    const answer = await askObjectWithRetry(context, () => ask(confirmationNamed(context, token)));
    if (answer === undefined)
      throw new HttpError(503, "Confirmations could not be reached. Try again shortly.");
    return answer;
  };
  return showingErrors("Nothing was decided", async () => {
    const form = request.method === "POST" ? await readOwnForm(request) : undefined;
    if (!isRandomId(token)) throw unknownLink();
    const approval = approvalIn(await askLink<ConfirmationState | null>((link) => link.state()));
    const decision = form?.get("decision") ?? null;
    if (decision !== null && decision !== "approve" && decision !== "decline")
      throw new HttpError(400, `The decision must be "approve" or "decline".`);
    const keyHash = form && (await keyHashIn(form, askLink));
    const approver = keyHash ? await callerWithIdentity(context, { keyHash }) : await personAt(context);
    if (!form && !approver) return answerKeyPage(context, token, approval);
    if (!approver || !mayDecide(approver, approval))
      return answerKeyPage(context, token, approval, {
        status: 403,
        text:
          approver?.role === "person"
            ? `You are signed in as ${approver.name}, who is not an approver for this call.`
            : "That is not the key of an approver for this call.",
      });

    if (decision) return decide(context, approval, decision, approver, askLink);
    if (approval.status !== "waiting") return answerApprovalPage(approval);
    const pass = keyHash ? await askLink((link) => link.issuePass(keyHash)) : "";
    return answerApprovalPage(approval, { pass });
  });
}

/** A key is asked for each time, so a key's session does not count here. */
async function personAt(context: WorkerContext): Promise<Caller | undefined> {
  const { caller, identity } = (await visitorOf(context)) ?? {};
  return identity && "person" in identity ? caller : undefined;
}

async function keyHashIn(form: URLSearchParams, askLink: AskLink): Promise<string | null> {
  const key = form.get("key")?.trim();
  if (key) return sha256(key);
  const pass = form.get("pass") ?? "";
  return isRandomId(pass) ? askLink((link) => link.keyHashOf(pass)) : null;
}

async function decide(
  { onEvent }: WorkerContext,
  approval: Approval,
  decision: string,
  { name }: Caller,
  askLink: AskLink,
): Promise<Response> {
  const isApproved = decision === "approve";
  const decided = approvalIn(
    await askLink<ConfirmationState | null>((link) => link.decide(isApproved, name)),
  );
  if (decided.decidedBy !== name || isApproved === (decided.status === "declined")) {
    const problem = { status: 409, text: "This was already decided, and the first decision stands." };
    return answerApprovalPage(decided, { problem });
  }
  const { server, tool, caller } = decided.proposal;
  if (approval.status === "waiting")
    onEvent({ event: isApproved ? "approved" : "declined", server, tool, caller, approver: name });
  return answerApprovalPage(decided);
}

function approvalIn(state: ConfirmationState | null): Approval {
  if (!state?.proposal) throw unknownLink();
  return { ...state, proposal: state.proposal };
}

/** An approver's rules say which calls it may decide. */
function mayDecide(
  { id, rules: own, approves: rules = own }: Caller,
  { proposal, batch }: Approval,
): boolean {
  if (id === proposal.callerId) return true;
  const guarded = batch?.calls.filter(({ by }) => by) ?? [];
  return (
    Boolean(rules.approver) &&
    (guarded.length > 0 ? guarded : [proposal]).every(
      ({ server, tool }) =>
        coversServer(rules, server) && allowsTool({ ...rules, approver: false }, tool, false),
    )
  );
}

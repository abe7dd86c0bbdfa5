import type { ConfirmationState, Proposal } from "../confirmations/confirmation.ts";
import { parseExact } from "../json/exact.ts";
import { answerPage } from "../pages/page.tsx";
import { KeyField, Problem } from "../pages/parts.tsx";
import { visible } from "../pages/visible.ts";

export type Approval = ConfirmationState & { proposal: Proposal };

const TITLES = { waiting: "Approve this call?", ready: "Approved", spent: "Approved", declined: "Declined" };

const SEQUELS = {
  ready: "Nothing has been sent yet: tell the assistant to call again.",
  spent: "The approval has been used, and cannot be used again.",
  declined: "The call will not be made.",
};

function indented(text: string): string {
  try {
    return JSON.stringify(parseExact(text), null, 2);
  } catch {
    return text;
  }
}

export function answerApprovalPage(approval: Approval, problem?: { status: number; text: string }): Response {
  const { status, decidedBy, expiresAt, proposal } = approval;
  const title = TITLES[status];
  return answerPage(
    { title, status: problem?.status },
    <form class="card" method="post">
      <h1>{title}</h1>
      <Problem text={problem?.text} />
      {status !== "waiting" && (
        <p class={status === "declined" ? "notice bad" : "notice"} role="status">
          {title} by {decidedBy}. {SEQUELS[status]}
        </p>
      )}
      <p>{visible(proposal.message)}</p>
      <dl>
        <dt>Tool</dt>
        <dd>
          <strong>{proposal.tool}</strong> on {proposal.server}
        </dd>
        <dt>Asked by</dt>
        <dd>{proposal.caller}</dd>
        {(status === "waiting" || status === "ready") && (
          <>
            <dt>Expires</dt>
            <dd>in {Math.ceil((expiresAt - Date.now()) / 60_000)} min</dd>
          </>
        )}
      </dl>
      <h2>Arguments</h2>
      <pre>{visible(proposal.arguments)}</pre>
      {proposal.preview && (
        <>
          <h2>Preview, as it was when asked</h2>
          <pre>{visible(indented(proposal.preview))}</pre>
        </>
      )}
      {status === "waiting" && <Decision />}
    </form>,
  );
}

function Decision() {
  return (
    <>
      <KeyField label="Approver key" />
      {/* Enter presses the first button, and a disabled one does nothing: the choice must be made. */}
      <button disabled hidden />
      <div class="actions">
        <button class="primary" name="decision" value="approve">
          Approve
        </button>
        <button name="decision" value="decline">
          Decline
        </button>
      </div>
    </>
  );
}

import { parseExact } from "../../formats/json/exact.ts";
import { visible } from "../../formats/text/visible.ts";
import type { ConfirmationState, Proposal } from "../../runtime/confirmation/state.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { answerPage } from "../pages/page.tsx";
import { KeyField, Problem } from "../pages/parts.tsx";
import { ProviderButtons } from "../session/provider-buttons.tsx";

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

interface PageProblem {
  status: number;
  text: string;
}

/** All that the link alone shows. It travels through chats and logs, so it says nothing of the call. */
export function answerKeyPage(
  context: WorkerContext,
  token: string,
  { proposal }: Approval,
  problem?: PageProblem,
): Response {
  const title = "Review a call";
  return answerPage(
    { title, status: problem?.status, leavesSite: context.catalog.settings.providers.length > 0 },
    <form class="card" method="post">
      <h1>{title}</h1>
      <Problem text={problem?.text} />
      <p>An assistant has asked to make a call. Enter your key to see it. You decide on the next page.</p>
      <KeyField
        label={proposal.callerId ? "The key that you connected with, or an approver key" : "Approver key"}
      />
      <div class="actions">
        <button class="primary">Show the call</button>
      </div>
      <ProviderButtons context={context} returnTo={`/approve/${token}`} />
    </form>,
  );
}

/** `pass` stands for the key when the decision is posted. It is empty for a person, whose cookie does. */
export function answerApprovalPage(
  approval: Approval,
  { pass, problem }: { pass?: string; problem?: PageProblem } = {},
): Response {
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
      {pass !== undefined && <Decision pass={pass} />}
    </form>,
  );
}

function Decision({ pass }: { pass: string }) {
  return (
    <>
      <input type="hidden" name="pass" value={pass} />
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

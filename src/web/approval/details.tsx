import {
  type ApprovalDetails,
  type ApprovalStatus,
  isOpen,
  previewHeading,
  type ShownCall,
  STATUS_WORDS,
} from "../../clients/approvals.ts";
import { visibleLine } from "../../formats/text/visible.ts";
import { Data, Message } from "./values.tsx";

const NEXT_STEPS: Record<ApprovalStatus, string> = {
  waiting: "",
  approved: "Nothing has been sent yet: tell the assistant to call again.",
  running: "The approval has been used, and the call is being made.",
  succeeded: "The approval has been used, and the call succeeded.",
  refused: "The approval has been used, but the API refused the call.",
  failed: "The approval has been used, and the call failed. It may have changed something first.",
  unknown: "The approval has been used, but how the call ended is not known. It may have taken effect.",
  declined: "The call will not be made.",
  void: "This approval can no longer be used: the call was confirmed in another way, or the tool or its caller has changed. If the call is still wanted, have the assistant ask again.",
  expired: "This approval can no longer be used.",
};
const GOOD: ApprovalStatus[] = ["approved", "running", "succeeded"];

export const headingOf = ({ status, mayDecide }: ApprovalDetails): string =>
  mayDecide ? "Approve this call?" : STATUS_WORDS[status];

const Destructive = () => <strong class="destructive">Destructive</strong>;

function StatusNotice({ approval: { status, decidedBy, httpStatus } }: { approval: ApprovalDetails }) {
  if (status === "waiting") return null;
  const decision =
    decidedBy && `${status === "declined" ? "Declined" : "Approved"} by ${visibleLine(decidedBy)}.`;
  return (
    <p class={GOOD.includes(status) ? "notice" : "notice bad"} role="status">
      {decision} {NEXT_STEPS[status]} {httpStatus && `The API answered ${httpStatus}.`}
    </p>
  );
}

const CallView = ({
  call: { request, preview, ...call },
  approval,
}: {
  call: ShownCall;
  approval: ApprovalDetails;
}) => (
  <>
    {request && (
      <>
        <h2>Request</h2>
        <code class="request" tabindex={0}>
          {request}
        </code>
      </>
    )}
    {call.arguments !== "{}" && <Data heading="Arguments" text={call.arguments} />}
    {preview && <Data heading={previewHeading(approval)} text={preview} />}
  </>
);

const Queue = ({ approval }: { approval: ApprovalDetails }) => (
  <ol class="queue" tabindex={0}>
    {approval.calls.map((call) => (
      <li>
        <strong>{call.tool}</strong> {call.isDestructive && <Destructive />}
        {call.message && (
          <p dir="auto">
            <Message text={call.message} />
          </p>
        )}
        <CallView call={call} approval={approval} />
      </li>
    ))}
  </ol>
);

/** Everything that a decision rests on. The approval page and the console both show it. */
export function Details({ approval }: { approval: ApprovalDetails }) {
  const { status, message, notes, tool, server, caller, vars, expiresAt, calls, isDestructive } = approval;
  const only = calls.length === 1 && calls[0]?.tool === tool ? calls[0] : undefined;
  return (
    <>
      <StatusNotice approval={approval} />
      <p class="message" dir="auto">
        <Message text={message} />
      </p>
      {isOpen(status) && notes.map((note) => <p class="notice bad">{note}</p>)}
      <dl>
        <dt>Tool</dt>
        <dd>
          {only?.title && <div>{only.title}</div>}
          <strong>{tool}</strong> on {server} {isDestructive && <Destructive />}
          {only?.description && <div class="muted">{only.description}</div>}
        </dd>
        <dt>Asked by</dt>
        <dd>
          <bdi>{visibleLine(caller)}</bdi>
          {Object.entries(vars).map(([name, value]) => (
            <div>
              <span class="muted">{name}:</span> <bdi>{visibleLine(String(value))}</bdi>
            </div>
          ))}
        </dd>
        {isOpen(status) && (
          <>
            <dt>Expires</dt>
            <dd>in {Math.ceil((Date.parse(expiresAt) - Date.now()) / 60_000)} min</dd>
          </>
        )}
      </dl>
      {only ? <CallView call={only} approval={approval} /> : <Queue approval={approval} />}
    </>
  );
}

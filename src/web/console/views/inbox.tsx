import { type ApprovalStatus, type ListedApproval, STATUS_WORDS } from "../../../clients/approvals.ts";
import type { Caller } from "../../../runtime/core/caller.ts";
import { detailsOf, listApprovals, readApproval } from "../../approval/approvals.ts";
import { Details, headingOf } from "../../approval/details.tsx";
import { Message } from "../../approval/values.tsx";
import { dateOf } from "../shared/date.ts";
import { linkTo } from "../shared/place.ts";
import { Filter, List, pageOf } from "./list.tsx";
import type { Viewer } from "./viewer.ts";

const TONES: Partial<Record<ApprovalStatus, string>> = {
  waiting: "caution",
  approved: "good",
  running: "good",
  succeeded: "good",
  refused: "danger",
  failed: "danger",
  unknown: "danger",
  declined: "danger",
};

export const hasInbox = ({ role, rules, approves }: Caller): boolean =>
  role === "owner" || Boolean(rules.approver || approves);

function Row({ approval }: { approval: ListedApproval }) {
  const { id, status, message, tool, server, caller, askedAt, expiresAt, decidedBy, httpStatus } = approval;
  const facts = [
    `${tool} on ${server}`,
    `asked by ${caller}`,
    askedAt && dateOf(Date.parse(askedAt)),
    decidedBy && `${status === "declined" ? "declined" : "approved"} by ${decidedBy}`,
    httpStatus && `the API answered ${httpStatus}`,
  ];
  const text = <Message text={message} />;
  return (
    <li class="inbox-row">
      <span dir="auto">
        {Date.parse(expiresAt) > Date.now() ? (
          <a href={linkTo({ view: "inbox", approval: id })}>{text}</a>
        ) : (
          text
        )}
      </span>
      <span class="facts">
        {approval.isDestructive && status === "waiting" && <span class="badge danger">destructive</span>}
        <span class={`badge ${TONES[status] ?? ""}`}>{STATUS_WORDS[status]}</span>
      </span>
      <span class="muted">{facts.filter(Boolean).join(" · ")}</span>
    </li>
  );
}

/** One approval. It refreshes itself only when the viewer has nothing to decide. */
async function approvalCard(viewer: Viewer, id: string) {
  const approval = await detailsOf(viewer, viewer.caller, await readApproval(viewer, id));
  const { status, mayDecide, mayWithdraw } = approval;
  const isLive = !mayDecide && ["waiting", "approved", "running"].includes(status);
  const button = { type: "button", "data-action": "decide", "data-id": id } as const;
  return (
    <section id="list" class="card approval" tabindex={-1} data-live={isLive || undefined}>
      <h1 tabindex={-1}>{headingOf(approval)}</h1>
      {status === "waiting" && !mayDecide && <p class="notice">Only an approver can decide this call.</p>}
      {mayWithdraw && (
        <p>
          <button {...button} data-decision="withdraw">
            Withdraw the approval
          </button>
        </p>
      )}
      <Details approval={approval} />
      {mayDecide && (
        <div class="actions decision">
          <button {...button} class="primary" data-decision="approve">
            Approve
          </button>
          <button {...button} data-decision="decline">
            Decline
          </button>
        </div>
      )}
    </section>
  );
}

export async function inboxList(viewer: Viewer) {
  const { caller, place } = viewer;
  if (place.approval) return approvalCard(viewer, place.approval);
  const page = pageOf(await listApprovals(viewer, caller), place, (each) =>
    [each.message, each.tool, each.server, each.caller, each.decidedBy, STATUS_WORDS[each.status]].join(" "),
  );
  return (
    <List page={page} place={place} noun="call">
      {page.items.map((approval) => (
        <Row approval={approval} />
      ))}
    </List>
  );
}

export async function inboxView(viewer: Viewer) {
  if (viewer.place.approval) return inboxList(viewer);
  return (
    <>
      <h1 tabindex={-1}>Inbox</h1>
      <p class="muted">Calls that wait for approval, and then those of the last seven days.</p>
      <section class="card" data-live>
        <Filter label="Filter calls" place={viewer.place} />
        {await inboxList(viewer)}
      </section>
    </>
  );
}

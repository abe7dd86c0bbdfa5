import {
  type ApprovalDetails,
  type ListedApproval,
  type ShownCall,
  STATUS_WORDS,
} from "../../../clients/approvals.ts";
import { visible, visibleLine } from "../../../formats/text/visible.ts";
import { plain, table } from "../../terminal/output.ts";

function standingOf({ status, decidedBy, httpStatus }: ListedApproval): string {
  const decision = decidedBy && `${status === "declined" ? "by" : "approved by"} ${decidedBy}`;
  const asides = [httpStatus, decision].filter(Boolean).join(", ");
  return STATUS_WORDS[status] + (asides && ` (${asides})`);
}

export const approvalTable = (approvals: ListedApproval[]): string =>
  table([
    ["ID", "STATUS", "ASKED (UTC)", "CALLER", "TOOL", "MESSAGE"],
    ...approvals.map((each) => [
      each.id,
      standingOf(each),
      each.askedAt?.slice(5, 16).replace("T", " ") ?? "",
      each.caller,
      `${each.server}/${each.tool}`,
      each.message,
    ]),
  ]);

const callLines = (call: ShownCall) => [
  "",
  [call.tool, call.title, call.isDestructive && "destructive"].filter(Boolean).join(" · "),
  call.description,
  call.message,
  call.request,
  `Arguments: ${visible(call.arguments)}`,
  call.preview && `Preview: ${visibleLine(call.preview)}`,
];

export function detailsText(approval: ApprovalDetails): string {
  const { message, notes, caller, server, vars, calls } = approval;
  const lines = [
    `${standingOf(approval)}: ${message}`,
    ...notes,
    `Asked by ${visibleLine(caller)}, on ${server}`,
    ...Object.entries(vars).map(([name, value]) => visibleLine(`${name}: ${value}`)),
    ...calls.flatMap(callLines),
  ];
  return plain(lines.filter((line) => line !== undefined).join("\n"));
}

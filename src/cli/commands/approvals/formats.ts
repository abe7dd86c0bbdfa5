import {
  type ApprovalDetails,
  type ListedApproval,
  previewHeading,
  type ShownCall,
  STATUS_WORDS,
} from "../../../clients/approvals.ts";
import { visible, visibleLine } from "../../../formats/text/visible.ts";
import { plain, table } from "../../terminal/output.ts";

function statusText({ status, decidedBy, httpStatus }: ListedApproval): string {
  const decision = decidedBy && `${status === "declined" ? "by" : "approved by"} ${decidedBy}`;
  const asides = [httpStatus, decision].filter(Boolean).join(", ");
  return STATUS_WORDS[status] + (asides && ` (${asides})`);
}

export const approvalTable = (approvals: ListedApproval[]): string =>
  table([
    ["ID", "STATUS", "ASKED (UTC)", "CALLER", "TOOL", "MESSAGE"],
    ...approvals.map((each) => [
      each.id,
      statusText(each),
      each.askedAt?.slice(5, 16).replace("T", " ") ?? "",
      each.caller,
      `${each.server}/${each.tool}`,
      each.message,
    ]),
  ]);

const callLines = (call: ShownCall, approval: ApprovalDetails) => [
  "",
  [call.tool, call.title, call.isDestructive && "destructive"].filter(Boolean).join(" · "),
  call.description,
  call.message,
  call.request && `Request: ${call.request}`,
  `Arguments: ${visible(call.arguments)}`,
  call.preview ? `${previewHeading(approval)}: ${visibleLine(call.preview)}` : undefined,
];

export function detailsText(approval: ApprovalDetails): string {
  const { message, notes, caller, server, vars, calls } = approval;
  const lines = [
    `${statusText(approval)}: ${message}`,
    ...notes,
    `Asked by ${visibleLine(caller)}, on ${server}`,
    ...Object.entries(vars).map(([name, value]) => visibleLine(`${name}: ${value}`)),
    ...calls.flatMap((call) => callLines(call, approval)),
  ];
  return plain(lines.filter((line) => line !== undefined).join("\n"));
}

import type { ApprovalDetails, Decision, ListedApproval } from "../../../clients/approvals.ts";
import { deploymentUrlOf, requiredKey } from "../../client/deployment.ts";
import { jsonOf, requestWorker } from "../../client/http.ts";
import type { VarSources } from "../../env/vars.ts";
import { CliError } from "../../terminal/error.ts";
import { isInteractive, printJson } from "../../terminal/output.ts";
import { runningDevUrl } from "../../env/dev-state.ts";
import { approvalTable, detailsText } from "./formats.ts";

interface Options extends VarSources {
  url?: string;
  json?: boolean;
  waiting?: boolean;
  yes?: boolean;
}

/** A function that asks `/approvals` of the deployment, or of `postern dev`. */
async function connect(options: Options) {
  const baseUrl = options.url ? deploymentUrlOf(options.url) : runningDevUrl(options);
  if (!baseUrl)
    throw new CliError(`"postern dev" is not running here. Start it, or name a deployment with --url.`);
  const key = await requiredKey(baseUrl, options, "Approver key", "Approvals take an approver's key.");
  return async <T>(path: string, method = "GET"): Promise<T> => {
    const headers = { authorization: `Bearer ${key}` };
    const answer = await jsonOf(await requestWorker(`${baseUrl}/approvals${path}`, { method, headers }));
    if (!answer) throw new CliError(`${baseUrl} gave no approvals. Is that the deployment's URL?`);
    return answer as T;
  };
}

/** From an id, or from a link that ends in one. */
function idIn(written: string): string {
  const id = /(?:^|[/=])([0-9a-f]{32})$/.exec(written.trim())?.[1];
  if (id) return id;
  throw new CliError(`Give the approval's link, or its id of 32 hex digits. "postern approvals" lists them.`);
}

export async function list(options: Options): Promise<void> {
  const { approvals } = await (await connect(options))<{ approvals: ListedApproval[] }>("");
  const shown = approvals.filter(({ status }) => !options.waiting || status === "waiting");
  if (options.json) printJson(shown);
  else if (shown.length > 0) console.log(approvalTable(shown));
  else console.error(`No ${options.waiting ? "waiting calls" : "approvals"} for this key.`);
}

export async function show(written: string, options: Options): Promise<void> {
  const path = `/${idIn(written)}`;
  print(await (await connect(options))<ApprovalDetails>(path), options);
}

export const approve = (written: string, options: Options) => decide("approve", written, options);
export const decline = (written: string, options: Options) => decide("decline", written, options);
export const withdraw = (written: string, options: Options) => decide("withdraw", written, options);

async function decide(decision: Decision, written: string, options: Options): Promise<void> {
  const path = `/${idIn(written)}`;
  const ask = await connect(options);
  const asksFirst = decision === "approve" && isInteractive() && !options.yes && !options.json;
  if (asksFirst) {
    print(await ask<ApprovalDetails>(path), options);
    const { askYesNo } = await import("../../terminal/prompts.ts");
    if (!(await askYesNo("Approve this call?"))) throw new CliError("Nothing was decided.");
  }
  const decided = await ask<ApprovalDetails>(`${path}/${decision}`, "POST");
  if (asksFirst) console.log("Approved. It is made when the assistant calls again.");
  else print(decided, options);
}

const print = (approval: ApprovalDetails, { json }: Options): void =>
  json ? printJson(approval) : console.log(detailsText(approval));

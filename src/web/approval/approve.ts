import { parse, serialize } from "hono/utils/cookie";
import { callerWithIdentity } from "../../auth/callers/identity.ts";
import { type ApprovalDetails, isDecision } from "../../clients/approvals.ts";
import { mayDecide } from "../../runtime/confirmation/inbox-entry.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { sha256 } from "../../runtime/platform/digest.ts";
import { isRandomId } from "../../runtime/platform/random-id.ts";
import { readOwnForm } from "../pages/form.ts";
import { seeOther, showingErrors } from "../pages/page.tsx";
import { withCookies } from "../session/cookies.ts";
import { visitorOf } from "../session/visitor.ts";
import { answerApprovalPage, answerKeyPage } from "./approval-page.tsx";
import { type Approval, askObjectNamed, decide, detailsOf, readApproval, tooLate } from "./approvals.ts";

const PASS_COOKIE = "postern-pass";
const PASS_SECONDS = 3600;
const WRONG_KEY = { status: 403, text: "That is not the key of an approver for this call." };
const late = (details: ApprovalDetails) => ({ status: 409, text: tooLate(details) });

/** The link asks for a key or a sign-in, which shows the call. A decision takes either, or the page's pass. */
export function approve(context: WorkerContext, token: string): Promise<Response> {
  return showingErrors("Nothing was decided", async () => {
    const form = context.request.method === "POST" ? await readOwnForm(context.request) : undefined;
    const approval = await readApproval(context, token);
    return form ? answerForm(context, approval, form) : answerGet(context, approval);
  });
}

async function answerGet(context: WorkerContext, approval: Approval): Promise<Response> {
  const { headers, url } = context.request;
  const { entry } = approval;
  const { searchParams } = new URL(url);
  const pass = parse(headers.get("cookie") ?? "", PASS_COOKIE)[PASS_COOKIE] ?? "";
  const keyHash = await keyHashOf(context, entry.id, pass);
  const approver = await approverWith(context, keyHash);
  if (approver && mayDecide(approver, entry)) {
    const details = await detailsOf(context, approver, approval);
    return answerApprovalPage(details, {
      pass,
      problem: searchParams.has("late") ? late(details) : undefined,
    });
  }
  if (searchParams.has("refused")) return answerKeyPage(context, entry, WRONG_KEY);
  return answerKeyPage(context, entry, approver && refusalOf(approver));
}

/** A browser is sent on to a GET, which Back and reload can repeat. A program gets the page at once. */
async function answerForm(
  context: WorkerContext,
  approval: Approval,
  form: URLSearchParams,
): Promise<Response> {
  const { entry } = approval;
  const decision = form.get("decision");
  if (decision !== null && !isDecision(decision))
    throw new HttpError(400, `The decision must be "approve", "decline" or "withdraw".`);
  const isBrowser = context.request.headers.get("accept")?.includes("text/html");
  const path = `${context.basePath}/approve/${entry.id}`;

  const key = form.get("key")?.trim();
  const keyHash = key ? await sha256(key) : await keyHashOf(context, entry.id, form.get("pass") ?? "");
  const approver = await approverWith(context, keyHash);
  if (!approver || !mayDecide(approver, entry))
    return isBrowser ? seeOther(`${path}?refused`) : answerKeyPage(context, entry, refusalOf(approver));

  const { details, stands } = decision
    ? await decide(context, approver, approval, decision)
    : { details: await detailsOf(context, approver, approval), stands: true };
  const pass = keyHash ? await askObjectNamed(context, entry.id, (link) => link.issuePass(keyHash)) : "";
  if (!isBrowser) return answerApprovalPage(details, { pass, problem: stands ? undefined : late(details) });
  const secure = context.request.url.startsWith("https:");
  const cookie = serialize(PASS_COOKIE, pass, {
    path,
    secure,
    httpOnly: true,
    sameSite: "Lax",
    maxAge: PASS_SECONDS,
  });
  return withCookies(seeOther(stands ? path : `${path}?late`), cookie);
}

const keyHashOf = async (context: WorkerContext, token: string, pass: string): Promise<string | null> =>
  isRandomId(pass) ? askObjectNamed(context, token, (link) => link.keyHashOf(pass)) : null;

/** A key must be entered at each link, so a browser's session counts only if it is a person's sign-in. */
async function approverWith(context: WorkerContext, keyHash: string | null): Promise<Caller | undefined> {
  if (keyHash) return callerWithIdentity(context, { keyHash });
  const { caller, identity } = (await visitorOf(context)) ?? {};
  return identity && "person" in identity ? caller : undefined;
}

const refusalOf = (visitor?: Caller) =>
  visitor?.role === "person"
    ? { status: 403, text: `You are signed in as ${visitor.name}, who is not an approver for this call.` }
    : WRONG_KEY;

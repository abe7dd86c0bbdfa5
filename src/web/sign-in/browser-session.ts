import { issueConsoleTicket } from "../../auth/tickets.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { readOwnForm } from "../pages/form.ts";
import { showingErrors } from "../pages/page.tsx";
import { withCookies } from "../session/cookies.ts";
import { PERSON_SESSION_SECONDS, signedOutCookie, visitorOf } from "../session/visitor.ts";
import { leaveForProvider } from "./provider.ts";

const NOT_STORED = { "Cache-Control": "no-store" };

/** Signs a person in for one of our own pages. */
export function startSession(context: WorkerContext): Promise<Response> {
  return showingErrors("You are not signed in", async () => {
    const form = await readOwnForm(context.request);
    const returnTo = new URL(context.request.url).searchParams.get("returnTo") ?? "/";
    // It is put after our own origin, and the slash keeps it from changing the host.
    if (!/^\/[!-~]*$/.test(returnTo)) throw new HttpError(400, "returnTo must be a path on this site.");
    return leaveForProvider(context, { kind: "visit", provider: form.get("provider") ?? "", returnTo });
  });
}

export async function endSession(context: WorkerContext): Promise<Response> {
  await readOwnForm(context.request);
  return withCookies(new Response(null, { status: 204, headers: NOT_STORED }), signedOutCookie(context));
}

/** Gives the console's script what it sends in place of a key, if a person is signed in at this browser. */
export async function consoleTicket(context: WorkerContext): Promise<Response> {
  await readOwnForm(context.request);
  const { identity } = (await visitorOf(context)) ?? {};
  const isPerson = identity && "person" in identity;
  const ticket = isPerson ? await issueConsoleTicket(context, identity, PERSON_SESSION_SECONDS) : undefined;
  return Response.json({ ticket }, { headers: NOT_STORED });
}

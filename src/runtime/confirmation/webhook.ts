import { howToSet } from "../../catalog/settings.ts";
import { isHttpsOrLoopback } from "../../formats/http/hosts.ts";
import { counted } from "../../formats/text/format.ts";
import { visibleLine } from "../../formats/text/visible.ts";
import type { Call } from "../core/call.ts";
import { problemEvent } from "../core/events.ts";
import { envValue } from "../platform/env.ts";

const TIMEOUT_MS = 10_000;

/** Slack reads `<…>` as a link or a mention. These three are all that it lets one escape. */
const forSlack = (text: string): string =>
  visibleLine(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Says that a call waits, without delaying it. The message of a guard may quote arguments, so it is left out. */
export function announce(call: Call, link: string): void {
  const secret = call.catalog.settings.approvalWebhook;
  if (!secret) return;
  const { caller, tool, server, batch } = call;
  const what = batch ? `make ${counted(batch.calls.length, "call")}` : `call ${tool.name}`;
  const text = forSlack(`${caller.name} asks to ${what} on ${server.info.name}. Approve or decline: ${link}`);
  const reportFailure = (failure?: string) =>
    failure &&
    call.onEvent(problemEvent(`The approvals webhook was not told of a call: ${secret} ${failure}`));
  call.waitUntil(post(secret, envValue(call.env, secret), text).then(reportFailure));
}

/** Gives what went wrong, in words that do not hold the URL. */
async function post(secret: string, address: string | undefined, text: string): Promise<string | undefined> {
  if (address === undefined) return `is not set. ${howToSet(secret, "secret")}`;
  const url = URL.parse(address);
  if (!url || !isHttpsOrLoopback(url)) return "is not an https URL.";
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ text }),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return response.ok ? undefined : `answered ${response.status}.`;
  } catch {
    return "did not answer.";
  }
}

import { CONFIRMATION_ARGUMENT } from "../../../catalog/tool.ts";
import { isRecord } from "../../../formats/json/exact.ts";
import { argumentsIn, BadField, jsonIn } from "./arguments.ts";
import { byId, messageOf } from "./dom.ts";
import { elementFor, type Result } from "./result.ts";
import { ask, SignedOut, urlOf } from "./session.ts";
import { refresh } from "./views.ts";

type Arguments = Record<string, unknown>;

const TOKEN_LINE = new RegExp(`\\n${CONFIRMATION_ARGUMENT}: (\\w+)$`);

/** Exactly what was previewed, with its token. */
let toConfirm: Arguments | undefined;

/** One message is a whole exchange, because the endpoint keeps no session. */
async function send({ server, tool }: DOMStringMap, input: Arguments): Promise<Result> {
  const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: tool, arguments: input } };
  try {
    const response = await ask(`/${server}/mcp`, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        Accept: "application/json, text/event-stream",
        "MCP-Protocol-Version": "2025-11-25",
      },
      body: JSON.stringify(message),
    });
    const { result, error } = (await response.json()) as { result?: Result; error?: { message: string } };
    if (!result) throw new Error(error?.message);
    return result;
  } catch (error) {
    if (error instanceof SignedOut) throw error;
    return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
  }
}

async function call(input: Arguments): Promise<void> {
  const form = byId("call");
  // A second press must not send a write twice.
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const startedAt = performance.now();
  const result = await send(form.dataset, input).finally(() => (form.ariaBusy = null));
  if (!form.isConnected) return;

  const { guard } = form.dataset;
  const token = guard && result.isError ? TOKEN_LINE.exec(result.content[0]?.text ?? "")?.[1] : undefined;
  // After a failure the same token is safe to send again: it acts once at most, and may await approval.
  const stands = result.isError && CONFIRMATION_ARGUMENT in input && guard;
  toConfirm = token ? { ...input, [CONFIRMATION_ARGUMENT]: token } : stands ? input : undefined;
  // A call that its user declined in another client needs the approval page too.
  const link = `/approve/${String(toConfirm?.[CONFIRMATION_ARGUMENT])}`;
  const needsApproval = guard === "person" || Boolean(result.content[0]?.text?.includes(link));
  show(result, Boolean(token), needsApproval, performance.now() - startedAt);
  await refresh("limits");
}

function show(
  { isError, content }: Result,
  isPreview: boolean,
  needsApproval: boolean,
  tookMs: number,
): void {
  const outcome = byId("outcome");
  const waitingFor = needsApproval ? "Waiting for approval" : "Waiting for your confirmation";
  outcome.className = isPreview ? "caution" : isError ? "danger" : "good";
  byId("verdict").textContent = isPreview
    ? waitingFor
    : `${isError ? "Error" : "Done"} in ${Math.round(tookMs)} ms`;
  byId("blocks").replaceChildren(...content.map(elementFor));
  byId("confirming").hidden = !toConfirm;
  const approval = byId<HTMLAnchorElement>("approval");
  approval.hidden = !needsApproval;
  approval.href = urlOf(`/approve/${encodeURIComponent(String(toConfirm?.[CONFIRMATION_ARGUMENT]))}`);
  outcome.hidden = false;
  outcome.focus();
}

async function typedArguments(): Promise<Arguments> {
  if (byId("written").hidden) return argumentsIn(byId("fields"), true);
  const control = byId<HTMLTextAreaElement>("arguments");
  const value = jsonIn(control);
  if (!isRecord(value)) throw new BadField(control, "The arguments must be a JSON object.");
  return value;
}

export async function submitCall(): Promise<void> {
  await call(await typedArguments());
}

export async function confirmCall(): Promise<void> {
  if (toConfirm) await call(toConfirm);
}

/** A preview no longer speaks for a form that has changed. */
export function withdrawConfirmation(): void {
  if (toConfirm) byId("outcome").hidden = true;
  toConfirm = undefined;
}

/** JSON can say what the fields cannot: null, an empty string, a line break. */
export async function switchEditor(button: HTMLElement): Promise<void> {
  const fields = byId<HTMLFieldSetElement>("fields");
  const written = byId<HTMLFieldSetElement>("written");
  const toJson = written.disabled;
  if (toJson) {
    const editor = byId<HTMLTextAreaElement>("arguments");
    const json = JSON.stringify(await typedArguments(), null, 2);
    // What was written by hand is kept until the fields change.
    if (json !== editor.defaultValue) editor.value = editor.defaultValue = json;
    editor.setCustomValidity("");
  }
  fields.hidden = fields.disabled = toJson;
  written.hidden = written.disabled = !toJson;
  button.textContent = toJson ? "Back to the form" : "Edit as JSON";
  withdrawConfirmation();
}

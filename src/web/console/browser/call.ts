import { CONFIRMATION_ARGUMENT } from "../../../catalog/tool.ts";
import { linkTo } from "../shared/place.ts";
import { byId } from "./dom.ts";
import { showArguments, typedArguments } from "./editor.ts";
import { drawOutcome, nextPartOf, outcomeOf, type Run } from "./outcome.ts";
import { send } from "./send.ts";
import { refresh } from "./views.ts";

/** Longer than the gap in a double click or tap. */
const REST_MS = 600;

/** By the link to each tool. A call outlives its form, so that opening another tool loses no result. */
const runs = new Map<string, Run>();
let restTimer: number | undefined;

function linkOnScreen(): string {
  const { server, tool } = document.getElementById("call")?.dataset ?? {};
  return linkTo({ server, tool });
}

/** Buttons are disabled during a call and just after it, so that a double tap neither repeats nor confirms it. */
function draw(): void {
  const run = runs.get(linkOnScreen());
  drawOutcome(run);
  const buttons = ["submit", "confirm", "more"].map((id) => byId<HTMLButtonElement>(id));
  const disable = (isDisabled: boolean) => buttons.forEach((button) => (button.disabled = isDisabled));
  clearTimeout(restTimer);
  disable(Boolean(run));
  if (run?.answer) restTimer = setTimeout(disable, REST_MS, false);
}

async function call({ input, pending, part }: Pick<Run, "input" | "pending" | "part">): Promise<void> {
  const { server = "", tool = "", kind, more = "", queues } = byId("call").dataset;
  const link = linkOnScreen();
  if (byId("call").ariaBusy) return;
  const run: Run = {
    input,
    kind: pending ? "write" : (kind as Run["kind"]),
    pending,
    part,
    mayQueue: queues !== undefined,
  };
  runs.set(link, run);
  draw();

  const startedAt = performance.now();
  const answer = await send(server, tool, {
    ...input,
    ...(part && { [more]: part.more }),
    ...(pending && { [CONFIRMATION_ARGUMENT]: pending.token }),
  });
  if (runs.get(link) !== run) return;
  // A write whose form was edited meanwhile has lost its preview.
  if (pending && !run.pending && answer.pending) {
    runs.delete(link);
    return link === linkOnScreen() ? draw() : undefined;
  }
  run.answer = answer;
  run.tookMs = performance.now() - startedAt;
  // After a failure the same token is safe to send again, since it acts once at most.
  run.pending = answer.pending ? { ...pending, ...answer.pending } : answer.isError ? run.pending : undefined;

  if (link !== linkOnScreen()) {
    const textContent = `${tool}: ${outcomeOf(run).verdict}. Show it`;
    return byId("finished").append(Object.assign(document.createElement("a"), { href: link, textContent }));
  }
  draw();
  byId("outcome").focus();
  // A failure to refresh the limits must not hide the call's outcome.
  await refresh("limits").catch(() => {});
}

export async function submitCall(): Promise<void> {
  if (!byId<HTMLButtonElement>("submit").disabled) await call({ input: await typedArguments() });
}

export async function confirmCall(): Promise<void> {
  const run = runs.get(linkOnScreen());
  if (run?.pending) await call(run);
}

/** With the arguments of the result on screen, whatever the form holds by now. */
export async function callForMore(): Promise<void> {
  const run = runs.get(linkOnScreen());
  const part = run && nextPartOf(run);
  if (part) await call({ input: run.input, part });
}

/** Once the form changes, its preview is out of date, even one that is still loading. */
export function withdrawConfirmation(): void {
  const link = linkOnScreen();
  const run = runs.get(link);
  if (!run) return;
  if (run.kind === "preview" || run.answer?.pending) runs.delete(link);
  else if (run.pending) run.pending = undefined;
  else return;
  draw();
}

/** Shows the latest call of the tool that has just been opened. */
export async function resumeCall(): Promise<void> {
  const link = linkOnScreen();
  for (const notice of byId("finished").querySelectorAll("a")) if (notice.hash === link) notice.remove();
  const run = runs.get(link);
  if (!run) return;
  draw();
  await showArguments(run.input);
}

export function forgetCalls(): void {
  runs.clear();
  byId("finished").replaceChildren();
}

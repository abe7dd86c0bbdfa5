import { clientSetups, type Connection } from "../../../clients/setup.ts";
import { linkTo } from "../shared/place.ts";
import { BadField } from "./arguments.ts";
import {
  callForMore,
  confirmCall,
  forgetCalls,
  resumeCall,
  submitCall,
  withdrawConfirmation,
} from "./call.ts";
import { announce, byId, messageOf } from "./dom.ts";
import { switchEditor } from "./editor.ts";
import { keepLive } from "./live.ts";
import { ask, resumePerson, session, SignedOut, signOutPerson } from "./session.ts";
import { clearView, currentPlace, refresh, showPlace } from "./views.ts";

const TYPING_PAUSE_MS = 150;
const COPIED_MS = 1500;

let typingTimer: number | undefined;

const hasProviders = () => document.querySelector(".providers") !== null;

function showProblem(message: string): void {
  const problem = byId("problem");
  problem.textContent = message;
  problem.hidden = !message;
}

function signOut(): void {
  session.end();
  clearView();
  forgetCalls();
  byId("sign-in").hidden = false;
  byId("key").focus();
}

/** Runs what a person asked for, and tells them if it fails. */
async function attempt(work: () => unknown): Promise<void> {
  showProblem("");
  try {
    await work();
  } catch (error) {
    if (error instanceof BadField) return error.report();
    if (error instanceof SignedOut) signOut();
    showProblem(messageOf(error));
    byId("problem").scrollIntoView({ block: "nearest" });
  }
}

async function navigate(): Promise<void> {
  if (!session.key()) return signOut();
  try {
    await showPlace(resumeCall);
  } catch (error) {
    if (error instanceof SignedOut || byId("view").hasChildNodes()) throw error;
    // With nothing on screen, a person needs somewhere to go: the servers, or failing that the sign-in form.
    if (location.hash) {
      history.replaceState(null, "", location.pathname);
      await navigate();
    } else signOut();
    throw error;
  }
}

function signIn(): Promise<void> {
  const field = byId<HTMLInputElement>("key");
  session.start(field.value.trim());
  field.value = "";
  return navigate();
}

async function copy(button: HTMLElement, text = ""): Promise<void> {
  await navigator.clipboard.writeText(text);
  announce("Copied.");
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), COPIED_MS);
}

/** The key goes to the clipboard without ever being on screen. */
function copyWithKey(button: HTMLElement): Promise<void> {
  const { connection = "" } = button.closest<HTMLElement>("[data-connection]")?.dataset ?? {};
  const setups = clientSetups({ ...(JSON.parse(connection) as Connection), key: session.key() });
  return copy(button, setups.find(({ id }) => id === button.dataset.client)?.text);
}

async function revoke({ dataset: { name, hash } }: HTMLElement): Promise<void> {
  if (!confirm(`Revoke the key "${name}"? It stops working within seconds, for good.`)) return;
  await ask(`/admin/keys/${hash}/revoke`, { method: "POST" });
  await refresh("list");
  announce(`${name} is revoked.`);
  byId("list").focus();
}

async function changePerson({ dataset: { name, id = "", change } }: HTMLElement): Promise<void> {
  const question = `${change === "revoke" ? "Revoke" : "Clear"} ${name}? All that they have stored is deleted.`;
  if (change !== "restore" && !confirm(question)) return;
  await ask(`/admin/people/${encodeURIComponent(id)}/${change}`, { method: "POST" });
  await refresh("list");
  byId("list").focus();
}

/** Whether or not the decision is taken, the screen then shows where the call stands. */
async function decide({ dataset: { id, decision } }: HTMLElement): Promise<void> {
  await ask(`/approvals/${id}/${decision}`, { method: "POST" }).finally(() => refresh("list"));
  byId("list").focus();
}

function filterBy(q: string): void {
  history.replaceState(null, "", linkTo({ ...currentPlace(), q, page: undefined }));
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => attempt(navigate), TYPING_PAUSE_MS);
}

/** The same filters again fetch what is new. */
function filterActivity(): Promise<void> {
  const fields = [...new FormData(byId<HTMLFormElement>("activity-filters"))];
  const filters = Object.fromEntries(fields.map(([name, value]) => [name, String(value).trim()]));
  history.pushState(null, "", linkTo({ view: "activity", ...filters }));
  return navigate();
}

/** By a form's id. */
const FORMS: Record<string, () => unknown> = { "sign-in": signIn, "activity-filters": filterActivity };

/** By a button's `data-action`. */
const ACTIONS: Record<string, (button: HTMLElement) => unknown> = {
  "sign-out": async () => {
    if (hasProviders()) await signOutPerson();
    history.replaceState(null, "", location.pathname);
    signOut();
  },
  copy: (button) => copy(button, button.dataset.text),
  "copy-with-key": copyWithKey,
  revoke,
  decide,
  "change-person": changePerson,
  confirm: confirmCall,
  more: callForMore,
  "switch-editor": switchEditor,
};

document.addEventListener("click", ({ target }) => {
  const button = (target as Element).closest<HTMLElement>("[data-action]");
  if (button) void attempt(() => ACTIONS[button.dataset.action ?? ""]?.(button));
  // A link to where one already is changes no hash, and still asks for what is new.
  else if ((target as Element).closest("a")?.href === location.href) void attempt(navigate);
});

document.addEventListener("submit", (event) => {
  // A provider's button posts its form, and leaves the page.
  if (event.submitter?.hasAttribute("formaction")) return;
  event.preventDefault();
  void attempt(FORMS[(event.target as Element).getAttribute("id") ?? ""] ?? submitCall);
});

document.addEventListener("input", ({ target }) => {
  const control = target as HTMLInputElement;
  if (control.id === "filter") filterBy(control.value);
  if (control.closest("#call")) {
    control.setCustomValidity("");
    withdrawConfirmation();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
    (event.target as Element).closest<HTMLFormElement>("#call")?.requestSubmit();
  const filter = document.getElementById("filter");
  if (event.key !== "/" || !filter || (event.target as Element).matches("input, textarea, select")) return;
  event.preventDefault();
  filter.focus();
});

keepLive();
addEventListener("hashchange", () => attempt(navigate));
void attempt(async () => {
  if (hasProviders() && !session.key()) await resumePerson();
  await navigate();
});

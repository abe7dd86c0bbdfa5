import { type Region, type Place, placeIn, queryOf } from "../shared/place.ts";
import { announce, byId } from "./dom.ts";
import { ask } from "./session.ts";

/** The request that may still fill each element. An answer to any earlier one is dropped. */
const latest = new Map<string, symbol>();
/** The HTML that each refreshed element was made from. */
const drawn = new WeakMap<Element, string>();
/** The view on screen, apart from its list's filter and page. */
let onScreen: string | undefined;

export const currentPlace = (): Place => placeIn(location.hash.slice(1));

async function fetchHtml(part?: Region): Promise<string | undefined> {
  const turn = Symbol();
  if (!part) latest.clear();
  latest.set(part ?? "view", turn);
  const html = await (await ask(`/console/view?${queryOf({ ...currentPlace(), part })}`)).text();
  return latest.get(part ?? "view") === turn ? html : undefined;
}

export async function refresh(part: Region): Promise<void> {
  const html = await fetchHtml(part);
  // Drawing the same again would only take the focus away.
  if (html === undefined || html === drawn.get(byId(part))) return;
  byId(part).outerHTML = html;
  drawn.set(byId(part), html);
}

export function clearView(): void {
  latest.clear();
  onScreen = undefined;
  byId("view").replaceChildren();
  document.title = "Console · Postern";
}

/** Shows what the URL names, and moves the focus there as loading a page would. */
export async function showPlace(onNewView: () => Promise<void>): Promise<void> {
  const { server, tool, view, approval } = currentPlace();
  const wanted = queryOf({ server, tool, view, approval });
  if (wanted === onScreen && view !== "activity") return showList();

  onScreen = undefined;
  const html = await fetchHtml();
  if (html === undefined) return;
  const scrolled = document.querySelector(".rows")?.scrollTop ?? 0;
  byId("sign-in").hidden = true;
  byId("view").innerHTML = html;
  onScreen = wanted;
  if (server) document.querySelector(".rows")?.scrollTo(0, scrolled);

  const heading = document.getElementById("tool") ?? document.querySelector<HTMLElement>("#view h1");
  document.title = `${heading?.textContent} · Postern`;
  heading?.focus({ preventScroll: true });
  scrollTo(0, 0);
  await onNewView();
}

async function showList(): Promise<void> {
  if (!document.getElementById("list")) return;
  const filter = document.querySelector<HTMLInputElement>("#filter");
  const isTyping = document.activeElement === filter;
  const { q = "" } = currentPlace();
  if (filter && filter.value !== q) filter.value = q;
  await refresh("list");
  announce(document.querySelector(".tally")?.textContent ?? "");
  if (!isTyping) document.getElementById("list")?.focus();
}

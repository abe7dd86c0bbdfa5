/** An element that the server always renders at this point. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const element = document.getElementById(id);
  if (!element) throw new Error("This page is out of date. Reload it.");
  return element as T;
}

export function announce(words: string): void {
  byId("announcer").textContent = words;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

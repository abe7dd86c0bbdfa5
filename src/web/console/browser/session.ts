const STORED_KEY = "postern-key";

/** The key is no longer good, or never was. */
export class SignedOut extends Error {
  override message = "That key is not accepted. It may be mistyped, expired or revoked.";
}

/** The request may have been carried out, and its answer never came. */
export class NoAnswer extends Error {}

/** It lasts as long as the tab. Unlike a cookie, it is sent only where this script sends it. */
export const session = {
  key: () => sessionStorage.getItem(STORED_KEY) ?? undefined,
  start: (key: string) => sessionStorage.setItem(STORED_KEY, key),
  end: () => sessionStorage.removeItem(STORED_KEY),
};

/** This script is served at `<base path>/console/script.js`. */
export const urlOf = (route: string): string => new URL(`..${route}`, import.meta.url).href;

/** A request to this Worker, with the key. A refusal is thrown, in the Worker's own words. */
export async function ask(path: string, init: RequestInit = {}): Promise<Response> {
  const key = session.key() ?? "";
  // A header cannot carry anything else, so nothing else is a key.
  if (!/^[ -~\xa0-\xff]+$/.test(key)) throw new SignedOut();
  const headers = { ...init.headers, "X-API-Key": key };
  const response = await fetch(urlOf(path), { ...init, headers, redirect: "error" }).catch(() => {
    throw new NoAnswer(
      `The server did not answer${init.method === "POST" ? ", so this may have happened" : ""}.`,
    );
  });
  if (response.ok) return response;
  if (response.status === 401) throw new SignedOut();
  const refusal = (await response.json().catch(() => ({}))) as { error?: { message?: string } };
  if (refusal.error?.message) throw new Error(refusal.error.message);
  // Not the Worker's own answer, but that of something in front of it.
  throw new (response.status >= 500 ? NoAnswer : Error)(`The server answered ${response.status}.`);
}

/** A person who has signed in at a provider has a cookie, which the Worker trades for a ticket that is sent like a key. */
export async function resumePerson(): Promise<void> {
  const response = await fetch(urlOf("/console/ticket"), { method: "POST" });
  const { ticket } = (await response.json()) as { ticket?: string };
  if (ticket) session.start(ticket);
}

export const signOutPerson = (): Promise<Response> => fetch(urlOf("/sign-out"), { method: "POST" });

/** Where in the console a person is. It stands in the URL's fragment, and is the query of `/console/view`. */
export type Place = {
  server?: string;
  tool?: string;
  view?: "keys" | "people" | "activity" | "inbox";
  /** The one that is open in the inbox. */
  approval?: string;
  /** The list's filter. */
  q?: string;
  page?: string;
  /** With `server` and `tool`, what the activity is filtered by. */
  caller?: string;
  outcome?: string;
  period?: string;
  cursor?: string;
};

/** The id of an element that can be fetched again by itself, leaving a half-filled form alone. */
export type Region = "list" | "limits";

export const placeIn = (query: string): Place => Object.fromEntries(new URLSearchParams(query));

export function queryOf(place: Place & { part?: Region }): string {
  return String(new URLSearchParams(Object.entries(place).filter(([, value]) => value)));
}

export const linkTo = (place: Place): string => `#${queryOf(place)}`;

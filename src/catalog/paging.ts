/** A place in a request: a query parameter by its name, or a member of the body as `/filter/offset`. */
export type Slot = string;

/** A place in a response: the keys that lead to it in the body, or a header's lower-case name. */
export type ResponseField = string[] | string;

/** What the build knows of a read's pages. Each response says the rest. */
export interface PagingPlan {
  /** What `slot` takes. With `url` the response names the next request; with `unknown` no way on is known. */
  by: "page" | "offset" | "cursor" | "lastId" | "url" | "unknown";
  slot?: Slot;
  /** The page number or offset of a request that gives none. */
  first?: number;
  size?: { slot: Slot; default?: number; max?: number };
  /** Paging parameters that the operator hid but did not pin. */
  hidden?: Slot[];
  /** Set in a request that reads the list backwards. */
  backwards?: Slot;
  records?: string[];
  /** Holds the next cursor or URL, and is absent from the last page. */
  next?: ResponseField;
  total?: ResponseField;
  hasMore?: ResponseField;
  /** The member of a record that `lastId` sends. `id` by default. */
  id?: string;
}

/** Whether it pages by a number that Postern can work out itself. */
export const isCountedPaging = (plan: PagingPlan | undefined): boolean =>
  plan?.by === "page" || plan?.by === "offset";

export const bodySlot = (keys: string[]): Slot => `/${keys.join("/")}`;

/** Undefined for a query parameter. */
export const bodyKeysOf = (slot: Slot): string[] | undefined =>
  slot.startsWith("/") ? slot.slice(1).split("/") : undefined;

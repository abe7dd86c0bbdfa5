import { cutText } from "../text/cut.ts";

/** The keys and indexes that lead to a value. */
export type Path = readonly (string | number)[];

const MAX_QUOTED_CHARS = 80;

/** A key or value, short enough to quote in a message. */
export const excerpt = (text: string): string => cutText(text, MAX_QUOTED_CHARS + "…".length);

/** A path as messages write it: `items[0].id`. */
export function nameOf(path: Path): string {
  const steps = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${excerpt(step)}`));
  return steps.join("").replace(/^\./, "") || "the arguments";
}

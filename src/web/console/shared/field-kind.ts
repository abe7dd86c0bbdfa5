/**
 * How the script reads a control, named in its `data-kind`.
 *
 * - `text`: as it is typed.
 * - `number`: as a number, with every digit kept.
 * - `textOrInteger`, `textOrNumber`: as a number only if that is written just as it was typed, so `2.0` is text.
 * - `json`: as JSON.
 * - `any`: as JSON if it is JSON, or else as text.
 * - `file`: as the chosen file's bytes, in base64.
 * - `group`: as an object of the controls inside it.
 *
 * With `data-lines`, each line is one item of a list.
 */
export type FieldKind = PlainKind | "json" | "any" | "file" | "group";

const PLAIN_KINDS = ["text", "number", "textOrInteger", "textOrNumber"] as const;
export type PlainKind = (typeof PLAIN_KINDS)[number];

export const isPlain = (kind: FieldKind): kind is PlainKind => PLAIN_KINDS.some((each) => each === kind);

/**
 * How the script reads a control, named in its `data-kind`.
 *
 * - `text`: as it is typed.
 * - `number`: as a number, with every digit kept.
 * - `json`: as JSON.
 * - `any`: as JSON if it is JSON, or else as text.
 * - `file`: as the chosen file's bytes, in base64.
 * - `group`: as an object of the controls inside it.
 *
 * With `data-lines`, each line is one item of a list.
 */
export type FieldKind = "text" | "number" | "json" | "any" | "file" | "group";

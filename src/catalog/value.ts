import type { Json } from "../formats/json/objects.ts";

/** Something known only at call time. Only an `input` may be absent. */
export type Reference =
  | { kind: "input"; path: string[] }
  | { kind: "secret"; name: string }
  | { kind: "env"; name: string }
  | { kind: "callerName" }
  | { kind: "callerVar"; name: string }
  /** A header of the MCP request, by its lower-case name. */
  | { kind: "requestHeader"; name: string };

/** Text with references in it. Each must be present and a scalar. */
export type Template = (string | Reference)[];

/** How to make one value of an upstream request. A lone reference keeps its JSON type. */
export type Value =
  | Reference
  | { kind: "literal"; value: Json }
  /** An integer that a double cannot hold. */
  | { kind: "digits"; digits: string }
  | { kind: "text"; parts: Template }
  /** Absent items are left out. */
  | { kind: "array"; items: Value[] }
  /**
   * Absent fields are left out. `rest` is an object of the caller's that the fields are laid over.
   * An `optional` object is itself absent when nothing is in it.
   */
  | { kind: "object"; fields: [name: string, value: Value][]; rest?: Value; optional?: true };

/** Every reference inside `value`. */
export function referencesIn(value: Value | string): Reference[] {
  if (typeof value === "string") return [];
  switch (value.kind) {
    case "literal":
    case "digits":
      return [];
    case "text":
      return value.parts.flatMap(referencesIn);
    case "array":
      return value.items.flatMap(referencesIn);
    case "object":
      return [...value.fields.map(([, field]) => field), ...(value.rest ? [value.rest] : [])].flatMap(
        referencesIn,
      );
    default:
      return [value];
  }
}

import {
  definitionName,
  mapSubschemas,
  type Definitions,
  type Schema,
  type SchemaObject,
} from "../../formats/json-schema/schema.ts";
import { flattener } from "../../formats/json-schema/flatten.ts";
import { outline } from "./outline.ts";

const DEEPEST_NESTING = 100;
const UNLISTED = /^(x-|errorMessage$|assertFormat$|\$)/;

/** `schema` without `$ref`: exactly, unless it is recursive or too long, and then as an outline that allows more. */
export function inlineSchema(schema: Schema, definitions: Definitions, maxChars: number): SchemaObject {
  let room = maxChars;

  function inline(part: Schema, depth: number): Schema {
    if (depth > DEEPEST_NESTING) room = -1;
    if (typeof part === "boolean" || room < 0) return part;
    const kept: SchemaObject = Object.fromEntries(
      Object.entries(part).filter(([key]) => !UNLISTED.test(key)),
    );
    room -= JSON.stringify(mapSubschemas(kept, () => ({}))).length;
    const copy = mapSubschemas(kept, (subschema) => inline(subschema, depth + 1));
    if ([copy.type].flat().includes("array")) copy.items ??= {};
    if (part.$ref === undefined) return copy;
    const target = inline(definitions(definitionName(part.$ref)) ?? true, depth + 1);
    const onlyDescribes = Object.keys(copy).every((key) => key === "description" || key === "title");
    if (onlyDescribes && typeof target === "object") return { ...target, ...copy };
    return { ...copy, allOf: [target, ...(copy.allOf ?? [])] };
  }

  const exact = inline(schema, 0);
  if (room >= 0 && typeof exact === "object") return exact;
  const flatten = flattener(definitions);
  return outline(flatten(schema), flatten, maxChars, "verbatim");
}

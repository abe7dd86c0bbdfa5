import { definitionName, type Schema, type SchemaObject, typesOf } from "../../formats/json-schema/schema.ts";
import type { Validator } from "../../formats/json-schema/validator.ts";
import { approximated } from "../../formats/json/exact.ts";
import { own } from "../../formats/json/objects.ts";
import { compilePattern } from "../../formats/text/pattern.ts";
import { BoundedMap } from "../platform/bounded-map.ts";

/** The schemas that describe one valid object or list: all of `parts`, and of each union the branches that fit. */
export interface Applicable {
  parts: SchemaObject[];
  unions: Applicable[][];
}

const standsAlone = (schema: SchemaObject): boolean =>
  (schema.$ref ?? schema.allOf ?? schema.anyOf ?? schema.oneOf ?? schema.if ?? schema.dependentSchemas) ===
  undefined;

export function applicableTo(value: object, schema: Schema, validator: Validator): Applicable {
  if (typeof schema === "object" && standsAlone(schema)) return { parts: [schema], unions: [] };
  const accepts = (candidate: Schema) => validator.accepts(approximated(value), candidate);
  const type = Array.isArray(value) ? "array" : "object";
  const parts = new Set([schema]);
  const unions: Applicable[][] = [];
  for (const part of parts) {
    if (typeof part === "boolean") continue;
    if (part.$ref) parts.add(validator.definitions(definitionName(part.$ref)) ?? true);
    for (const inner of part.allOf ?? []) parts.add(inner);
    if (part.if !== undefined) {
      const isMet = accepts(part.if as Schema);
      if (isMet) parts.add(part.if as Schema);
      parts.add((part[isMet ? "then" : "else"] ?? true) as Schema);
    }
    for (const [name, inner] of Object.entries(part.dependentSchemas ?? {}))
      if (Object.hasOwn(value, name)) parts.add(inner as Schema);
    for (const branches of [part.anyOf, part.oneOf]) {
      const ofType = branches?.filter(
        (each) => each === true || (each && (typesOf(each)?.includes(type) ?? true)),
      );
      const fitting = ofType && ofType.length > 1 ? ofType.filter(accepts) : ofType;
      if (fitting) unions.push(fitting.map((branch) => applicableTo(value, branch, validator)));
    }
  }
  return { parts: [...parts].filter((part) => typeof part !== "boolean"), unions };
}

export const allPartsOf = ({ parts, unions }: Applicable): SchemaObject[] =>
  unions.length === 0 ? parts : [...parts, ...unions.flat().flatMap(allPartsOf)];

const patterns = new BoundedMap<string, (name: string) => boolean>(500);

/** What a part says of a member by its name, or by a pattern that the name matches. */
export function declaredSchema(part: SchemaObject, name: string): Schema | undefined {
  const matches = ([pattern]: [string, Schema]) =>
    patterns.remember(pattern, () => compilePattern(pattern) ?? (() => true))(name);
  return own(part.properties, name) ?? Object.entries(part.patternProperties ?? {}).find(matches)?.[1];
}

/** The schema of one member or item. */
export function childSchema({ parts, unions }: Applicable, key: string | number): Schema {
  const ofParts = parts.map((part) =>
    typeof key === "number"
      ? (part.prefixItems?.[key] ?? part.items)
      : (declaredSchema(part, key) ?? part.additionalProperties),
  );
  const ofUnions = unions.map((branches) => {
    const anyOf = branches.map((branch) => childSchema(branch, key)).filter((child) => child !== true);
    return anyOf.length > 1 ? { anyOf } : anyOf[0];
  });
  const allOf = [...ofParts, ...ofUnions].filter((child) => typeof child === "object");
  return allOf.length > 1 ? { allOf } : (allOf[0] ?? true);
}

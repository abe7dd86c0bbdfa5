import {
  definitionName,
  definitionRef,
  mapSubschemas,
  type Schema,
} from "../../formats/json-schema/schema.ts";
import { orNull } from "../schema/nullable.ts";
import { objectIn } from "./fields.ts";
import { essenceOf } from "../../formats/http/media-type.ts";

/** Also vendors' types that are built on it, such as `application/strategic-merge-patch+json`. */
export const isMergePatch = (mediaType: string): boolean => essenceOf(mediaType).endsWith("merge-patch+json");

/** These judge an object as a whole, and a patch is only a part of one. */
const ABOUT_THE_WHOLE = new Set(
  "required minProperties maxProperties dependentRequired dependentSchemas if then else".split(" "),
);
const MEMBERS = new Set(["properties", "patternProperties", "additionalProperties", "unevaluatedProperties"]);
const COMPOSITIONS = new Set(["allOf", "anyOf", "oneOf"]);

/**
 * The schema of an RFC 7396 patch of `resource`: at any depth of objects, a member may be left out, or be
 * `null` to remove it. A list is replaced whole, so its items stay as they are. Each shared schema gets a
 * patch version in `definitions`.
 */
export function patchOf(resource: Schema, definitions: Map<string, Schema>): Schema {
  const reached = new Set<string>();

  function loosen(schema: Schema): Schema {
    if (typeof schema === "boolean") return schema;
    const isScalar = typeof schema.type === "string" && schema.type !== "object";
    if (isScalar) return schema;
    const kept = Object.fromEntries(Object.entries(schema).filter((entry) => !isAboutTheWhole(...entry)));
    const loosened = mapSubschemas(kept, (inner, [keyword]) => {
      if (MEMBERS.has(keyword)) return removable(loosen(inner));
      return COMPOSITIONS.has(keyword) ? loosen(inner) : inner;
    });
    if (schema.$ref === undefined) return loosened;
    reached.add(definitionName(schema.$ref));
    return { ...loosened, $ref: definitionRef(patchNameOf(definitionName(schema.$ref))) };
  }

  const patch = loosen(resource);
  // Iterating a set also visits what is added on the way.
  for (const name of reached) {
    if (!definitions.has(patchNameOf(name)))
      definitions.set(patchNameOf(name), loosen(definitions.get(name) ?? true));
  }
  return patch;
}

/** A `not` that only rules out some values, as a discriminator's does, holds for a patch too. */
const isAboutTheWhole = (keyword: string, value: unknown): boolean =>
  ABOUT_THE_WHOLE.has(keyword) || (keyword === "not" && objectIn(value).enum === undefined);

/** This cannot clash: in other definitions' names, a hyphen is always followed by a number. */
const patchNameOf = (name: string): string => `${name}-patch`;

const removable = (member: Schema): Schema => (typeof member === "boolean" ? member : orNull(member));

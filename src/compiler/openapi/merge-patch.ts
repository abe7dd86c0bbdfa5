import { objectIn } from "../../formats/json/objects.ts";
import {
  COMPOSITIONS,
  definitionName,
  definitionRef,
  mapSubschemas,
  type Schema,
} from "../../formats/json-schema/schema.ts";
import { orNull } from "../schema/nullable.ts";
import { essenceOf } from "../../formats/http/media-type.ts";

/** Also vendors' types that are built on it, such as `application/strategic-merge-patch+json`. */
export const isMergePatch = (mediaType: string): boolean => essenceOf(mediaType).endsWith("merge-patch+json");

/** These judge an object as a whole, and a patch is only a part of one. */
const ABOUT_THE_WHOLE = new Set(
  "required minProperties maxProperties dependentRequired dependentSchemas if then else".split(" "),
);
const MEMBERS = new Set(["properties", "patternProperties", "additionalProperties", "unevaluatedProperties"]);

/**
 * The schema of an RFC 7396 patch of `resource`: at any depth of objects, a member may be left out, or be
 * `null` to remove it. A list is replaced whole, so its items stay as they are. Each shared schema gets a
 * patch version in `definitions`.
 */
export const patchOf = (resource: Schema, definitions: Map<string, Schema>): Schema =>
  loosened(resource, definitions, "patch");

/** `resource` with none of its own members required. What a member holds stays as it is. */
export const partialOf = (resource: Schema, definitions: Map<string, Schema>): Schema =>
  loosened(resource, definitions, "partial");

function loosened(resource: Schema, definitions: Map<string, Schema>, kind: "patch" | "partial"): Schema {
  // This cannot clash: in the document's own definitions' names, a hyphen is always followed by a number.
  const patchNameOf = (name: string) => `${name}-${kind}`;
  const reached = new Set<string>();

  function loosen(schema: Schema): Schema {
    if (typeof schema === "boolean") return schema;
    const isScalar = typeof schema.type === "string" && schema.type !== "object";
    if (isScalar) return schema;
    const kept = Object.fromEntries(Object.entries(schema).filter((entry) => !isAboutTheWhole(...entry)));
    const mapped = mapSubschemas(kept, (inner, [keyword]) => {
      if (kind === "patch" && MEMBERS.has(keyword)) return removable(loosen(inner));
      return COMPOSITIONS.has(keyword) ? loosen(inner) : inner;
    });
    if (schema.$ref === undefined) return mapped;
    reached.add(definitionName(schema.$ref));
    return { ...mapped, $ref: definitionRef(patchNameOf(definitionName(schema.$ref))) };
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

const removable = (member: Schema): Schema => (typeof member === "boolean" ? member : orNull(member));

import { own } from "../json/objects.ts";
import { definitionName, type Definitions, type Schema, type SchemaObject } from "./schema.ts";
import { admitNull, merge } from "./merge.ts";

/** Gives a schema with no `$ref`, `allOf` or `oneOf` at its top, which allows at least as much. */
export type Flatten = (schema: Schema) => SchemaObject;

const DEEPEST_COMPOSITION = 100;
const flatteners = new WeakMap<Definitions, Flatten>();

/** Results are shared, both for speed and so that recursion shows as the same object met twice. */
export function flattener(definitions: Definitions): Flatten {
  const known = flatteners.get(definitions);
  if (known) return known;
  const results = new WeakMap<SchemaObject, SchemaObject>();
  const targets = new Map<string, Schema>();
  let depth = 0;

  function target(ref: string): Schema {
    const schema = targets.get(ref) ?? definitions(definitionName(ref)) ?? true;
    targets.set(ref, schema);
    return schema;
  }

  function flatten(schema: Schema): SchemaObject {
    if (typeof schema === "boolean" || depth > DEEPEST_COMPOSITION) return {};
    let flat = results.get(schema);
    if (flat) return flat;
    // A placeholder, which ends the recursion if the schema includes itself.
    results.set(schema, {});
    depth++;
    try {
      const { $ref, allOf = [], anyOf, oneOf, ...keywords } = schema;
      const unions = [anyOf, oneOf].filter((branches) => branches !== undefined);
      const parts = [
        ...($ref === undefined ? allOf : [target($ref), ...allOf]).map(flatten),
        ...unions.map((branches) => flattenUnion(branches, flatten)),
        keywords,
      ];
      flat = offerConditionalFields(parts.reduce(merge), parts, flatten);
      results.set(schema, flat);
      return flat;
    } finally {
      depth--;
      if (!flat) results.delete(schema);
    }
  }

  flatteners.set(definitions, flatten);
  return flatten;
}

function flattenUnion(written: Schema[], flatten: Flatten): SchemaObject {
  const flattened = written
    .filter((branch) => branch !== false)
    .map(flatten)
    .flatMap((branch) =>
      branch.anyOf && Object.keys(branch).length === 1 ? branch.anyOf.map(flatten) : [branch],
    );
  const branches = [...new Set(flattened)];
  const [only, ...others] = branches.filter((branch) => branch.type !== "null");
  if (!only) return branches[0] ?? {};
  if (others.length > 0) return hoistSharedFields(branches);
  if (branches.length === 1) return only;
  return admitNull(only.anyOf ? { ...only, anyOf: [...only.anyOf, { type: "null" }] } : only);
}

/** Subtypes repeat their parent's fields, which are better said once. */
function hoistSharedFields(branches: SchemaObject[]): SchemaObject {
  const [first = {}] = branches;
  const isShared = ([name, field]: [string, Schema]) =>
    branches.every((branch) => own(branch.properties, name) === field);
  const shared = new Map(Object.entries(first.properties ?? {}).filter(isShared));
  const required = first.required?.filter((name) =>
    branches.every((branch) => branch.required?.includes(name)),
  );
  const whole: SchemaObject = {};
  if (first.type && branches.every((branch) => branch.type === first.type)) whole.type = first.type;
  if (shared.size === 0) return { ...whole, anyOf: branches };

  whole.properties = Object.fromEntries(shared);
  if (required?.length) whole.required = required;
  whole.anyOf = branches.map(({ additionalProperties: _rest, ...branch }) => ({
    ...branch,
    properties: Object.fromEntries(
      Object.entries(branch.properties ?? {}).filter(([name]) => !shared.has(name)),
    ),
    required: branch.required?.filter((name) => !required?.includes(name)),
  }));
  return whole;
}

/** Each field that any branch has, with the different schemas that the branches give it. */
export function fieldsOfBranches(branches: SchemaObject[]): Map<string, Schema[]> {
  const fields = new Map<string, Schema[]>();
  for (const branch of branches) {
    for (const [name, field] of Object.entries(branch.properties ?? {})) {
      const alternatives = fields.get(name) ?? [];
      if (!alternatives.includes(field)) fields.set(name, [...alternatives, field]);
    }
  }
  return fields;
}

/** Adds the fields of `branches`, in a form that refuses nothing where a branch does not apply. */
export function offerFields(whole: SchemaObject, branches: SchemaObject[]): SchemaObject {
  const offered = [...fieldsOfBranches(branches)]
    .filter(([name]) => (own(whole.properties, name) ?? true) === true)
    .map(([name, alternatives]) => {
      const isFree = branches.some(
        (branch) => own(branch.properties, name) === undefined && branch.additionalProperties !== false,
      );
      return [name, { anyOf: isFree ? [...alternatives, true] : alternatives }];
    });
  return offered.length > 0
    ? { ...whole, properties: { ...whole.properties, ...Object.fromEntries(offered) } }
    : whole;
}

const withOfferedFields = new WeakMap<SchemaObject, SchemaObject>();

/** A schema's fields, with those of its union's branches. */
export function withBranchFields(schema: Schema, flatten: Flatten): SchemaObject {
  const whole = flatten(schema);
  if (!whole.anyOf) return whole;
  const offered = withOfferedFields.get(whole) ?? offerFields(whole, whole.anyOf.map(flatten));
  withOfferedFields.set(whole, offered);
  return offered;
}

/** A listing shows no conditions and only one union, so the fields of the others are added as optional. */
function offerConditionalFields(merged: SchemaObject, parts: SchemaObject[], flatten: Flatten): SchemaObject {
  const { then: met, else: unmet, dependentSchemas, ...whole } = merged;
  const conditional = [
    ...parts.flatMap((part) => (part.anyOf === merged.anyOf ? [] : (part.anyOf ?? []))),
    ...([met, unmet, ...Object.values(dependentSchemas ?? {})].filter(Boolean) as Schema[]),
  ];
  return conditional.length > 0 ? offerFields(whole, [{}, ...conditional.map(flatten)]) : merged;
}

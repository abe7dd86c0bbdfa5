import { bodySlot, type Slot } from "../../catalog/paging.ts";
import type { RequestPlan } from "../../catalog/request.ts";
import type { Value } from "../../catalog/value.ts";
import type { Flatten } from "../../formats/json-schema/flatten.ts";
import { type Schema, type SchemaObject, typesOf } from "../../formats/json-schema/schema.ts";
import { hasNamedFields } from "../../formats/http/media-type.ts";
import { own } from "../../formats/json/objects.ts";
import { roleOfParameter } from "../../policy/paging-names.ts";
import type { Operation } from "../openapi/api.ts";

/** A query parameter or a member of the body, which paging might use. */
export interface PagingInput {
  slot: Slot;
  schema: SchemaObject;
}

/** `page` may be an object that holds the paging parameters. */
const mayHoldPaging = (name: string): boolean => roleOfParameter(`${name}.limit`) === "size";

/** An optional value is often written as a union with null. */
function plain(schema: Schema, flatten: Flatten): SchemaObject {
  const whole = flatten(schema);
  const [only, ...others] = (whole.anyOf ?? [])
    .map(flatten)
    .filter((branch) => typesOf(branch)?.join() !== "null");
  return only && others.length === 0 ? { ...only, ...whole } : whole;
}

function membersOf(schema: Schema, keys: string[], flatten: Flatten): PagingInput[] {
  return Object.entries(plain(schema, flatten).properties ?? {}).flatMap(([key, member]) => {
    const inner = keys.length === 0 && mayHoldPaging(key) ? membersOf(member, [key], flatten) : [];
    return inner.length > 0 ? inner : [{ slot: bodySlot([...keys, key]), schema: plain(member, flatten) }];
  });
}

export function inputsOfOperation({ parameters, body }: Operation, flatten: Flatten): PagingInput[] {
  const inQuery = parameters.flatMap(({ in: place, name, schema, style }) => {
    if (place !== "query") return [];
    const own = plain(schema, flatten);
    if (!own.properties || style === "json") return [{ slot: name, schema: own }];
    return Object.entries(own.properties).map(([key, member]) => ({
      slot: style === "deepObject" ? `${name}[${key}]` : key,
      schema: plain(member, flatten),
    }));
  });
  const hasMembers = body && hasNamedFields(body.encoding);
  return [...inQuery, ...(hasMembers ? membersOf(body.schema, [], flatten) : [])];
}

/** For a hand-written request. A value that an argument fills has that argument's type and description. */
export function inputsOfRequest(
  { query = [], body }: RequestPlan,
  input: SchemaObject,
  flatten: Flatten,
): PagingInput[] {
  function schemaOf(value: Value): Schema {
    if (value.kind === "input")
      return value.path.reduce<Schema>((schema, key) => own(flatten(schema).properties, key) ?? true, input);
    if (value.kind !== "object") return true;
    return { properties: Object.fromEntries(value.fields.map(([name, field]) => [name, schemaOf(field)])) };
  }
  return [
    ...query.map(({ name, value }) => ({ slot: name, schema: plain(schemaOf(value), flatten) })),
    ...(body ? membersOf(schemaOf(body.value), [], flatten) : []),
  ].map(({ slot, schema: { type, description } }) => ({ slot, schema: { type, description } }));
}

import type { Json } from "../../formats/json/objects.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import type { Serialization } from "../../catalog/request.ts";
import type { Definitions, Schema } from "../../formats/json-schema/schema.ts";
import type { Value } from "../../catalog/value.ts";
import type { Operation, OperationBody, OperationParameter, ParameterLocation } from "../openapi/api.ts";
import { type ObjectFields, objectFields } from "../schema/fields.ts";
import type { Site } from "../site.ts";
import type { Fixed } from "./auth.ts";
import { checkHeaderName } from "./fixed.ts";

/** The argument that holds a body, unless its fields are offered one by one. */
export const BODY_ARGUMENT = "requestBody";

const MAX_NAMES_SHOWN = 30;

/** One place in an operation's request that takes a value: a parameter or a top-level body field. */
export interface Slot {
  in: ParameterLocation | "body";
  /** As on the wire. */
  name: string;
  schema: Schema;
  required: boolean;
  serialization: Serialization;
  wholeQuery?: true;
  /** Where the operator last had a say in it. */
  ruledAt?: Site;
  /** The operator's own `required`, which holds whatever the rest of the body is. */
  requiredByRule?: boolean;
  tightened?: true;
  /** Where the spec fixes, for every operation, a name that differs from this one only in its spelling. */
  respells?: Site;
  rename?: string;
  default?: Json;
  hidden?: boolean;
  /** Set by a pin, or else once the slot has been given an argument. */
  value?: Value;
  pinned?: true;
}

export const isOffered = (slot: Slot): boolean => !slot.hidden && !slot.pinned;

/** Whether the slot has a value even when the caller gives none. */
export const isFilled = (slot: Slot): boolean => slot.pinned === true || slot.default !== undefined;

/** The slots of one operation, found by the keys that a spec file uses for them. */
export class Slots {
  readonly operation: Operation;
  /** Undefined where the body is not an object that is sent field by field. */
  readonly bodyFields: ObjectFields | undefined;
  all: Slot[];

  /** Body fields cost time to work out, so they are slots only where `definitions` are given. */
  constructor(operation: Operation, fixed: Fixed, definitions?: Definitions) {
    const { parameters, body } = operation;
    this.operation = operation;
    this.bodyFields =
      definitions && body && hasFields(body) ? objectFields(body.schema, definitions) : undefined;
    this.all = [
      ...parameters.filter((parameter) => !isSentAnyway(parameter, fixed)).map(parameterSlot),
      ...(this.bodyFields ? fieldSlots(this.bodyFields) : []),
    ];
  }

  /** `key` is a name such as `limit`, or `header.X-Id` where a name alone is ambiguous. */
  named(key: string): Slot[] {
    const plain = this.all.filter((slot) => isNamed(slot, key));
    return plain.length > 0 ? plain : this.all.filter((slot) => isNamed(slot, withoutPlace(key, slot.in)));
  }

  /** Such as `tenantId` for `tenant_id`. */
  respelling(key: string): Slot[] {
    return this.all.filter((slot) => {
      const name = withoutPlace(key, slot.in);
      return !isNamed(slot, name) && lettersOf(slot.name) === lettersOf(name);
    });
  }

  /** Reports a key that names no slot, or several. */
  oneNamed(key: string, site: Site): Slot | undefined {
    const { label, body } = this.operation;
    const found = this.named(key);
    if (found.length === 1) return found[0];
    if (found.length > 1) {
      const choices = found.map((slot) => `${slot.in}.${key}`).join(" or ");
      return site.error(`"${key}" is ambiguous in ${label}. Write ${choices}.`);
    }
    if (key === BODY_ARGUMENT && body)
      return site.error(`Only parameters and a body's top-level fields can be named here, not a whole body.`);
    const names = this.all.map(({ name }) => name);
    const advice =
      didYouMean(key, names) || ` It has: ${names.slice(0, MAX_NAMES_SHOWN).join(", ") || "none"}.`;
    return site.error(`${label} has no argument "${key}".${advice}`);
  }

  /** The slot that a rule's `in` asks for, added unless it is there. Undefined where the body cannot take it. */
  add(key: string, place: Slot["in"], rule: Site): Slot | undefined {
    const name = withoutPlace(key, place);
    const known = this.all.find((slot) => slot.in === place && isNamed(slot, name));
    if (known) return known;
    if (place === "header") checkHeaderName(name, rule);
    if (place === "body" && !this.#takesFields()) return undefined;
    // Without a word from the operator, anything but a string would be a guess.
    const isDescribed = ["schema", "value", "default"].some((word) => rule.at(word).value !== undefined);
    const slot = plainSlot(place, name, isDescribed ? true : { type: "string" }, false);
    this.all.push(slot);
    return slot;
  }

  #takesFields(): boolean {
    const { body, method } = this.operation;
    if (!body) return method !== "GET" && method !== "HEAD";
    return this.bodyFields !== undefined || (hasFields(body) && isUntyped(body.schema));
  }
}

const isNamed = (slot: Pick<Slot, "in" | "name">, name: string): boolean =>
  slot.in === "header" ? slot.name.toLowerCase() === name.toLowerCase() : slot.name === name;

const lettersOf = (name: string): string => name.toLowerCase().replace(/[\s._-]/g, "");

const withoutPlace = (key: string, place: Slot["in"]): string =>
  key.startsWith(`${place}.`) ? key.slice(place.length + 1) : key;

const isSentAnyway = (parameter: OperationParameter, fixed: Fixed): boolean =>
  parameter.in !== "path" && fixed[parameter.in].some(({ name }) => isNamed(parameter, name));

const hasFields = ({ encoding }: OperationBody): boolean => ["json", "form", "multipart"].includes(encoding);

const isUntyped = (schema: Schema): boolean =>
  typeof schema === "boolean" || Object.keys(schema).every((keyword) => keyword === "description");

function parameterSlot(parameter: OperationParameter): Slot {
  const { in: place, name, schema, required, wholeQuery, ...serialization } = parameter;
  return { in: place, name, schema, required, wholeQuery, serialization };
}

function fieldSlots({ properties, required }: ObjectFields): Slot[] {
  return Object.entries(properties)
    .filter(([, schema]) => schema !== false)
    .map(([name, schema]) => plainSlot("body", name, schema, required.includes(name)));
}

function plainSlot(place: Slot["in"], name: string, schema: Schema, required: boolean): Slot {
  const serialization: Serialization =
    place === "header" ? { style: "simple", explode: false } : { style: "form", explode: true };
  return { in: place, name, schema, required, serialization };
}

import type { Json } from "../../catalog/json.ts";
import { didYouMean } from "../../catalog/nearest.ts";
import type { Serialization } from "../../catalog/request.ts";
import type { Schema, SchemaObject } from "../../catalog/schema.ts";
import { explain } from "../../catalog/validation/explain.ts";
import { Validator } from "../../catalog/validation/validator.ts";
import type { Value } from "../../catalog/value.ts";
import type { Operation, ParameterLocation } from "../openapi/api.ts";
import { objectFields } from "../schema/fields.ts";
import type { Site } from "../site.ts";
import type { Fixed } from "./auth.ts";
import type { SpecContext } from "./context.ts";
import { checkHeaderName } from "./fixed.ts";
import type { ArgumentRule } from "./format.ts";
import { templatedAt } from "./template.ts";
import { schemaAt } from "./written-schema.ts";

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
  rename?: string;
  default?: Json;
  hidden?: boolean;
  /** Set by a pin, or else once the slot has been given an argument. */
  value?: Value;
  pinned?: true;
}

export const isOffered = (slot: Slot): boolean => !slot.hidden && !slot.pinned;

const sameName = (place: Slot["in"], a: string, b: string): boolean =>
  place === "header" ? a.toLowerCase() === b.toLowerCase() : a === b;

const plainly = (place: Slot["in"]): Serialization =>
  place === "header" ? { style: "simple", explode: false } : { style: "form", explode: true };

/** The operation's parameters, less those that the spec sends itself, and its body's fields. */
export function slotsOf(
  { lookUp }: SpecContext,
  { parameters, body }: Operation,
  fixed: Fixed,
  withBodyFields: boolean,
): Slot[] {
  const slots = parameters
    .filter(
      ({ in: place, name }) =>
        place === "path" || !fixed[place].some((sent) => sameName(place, sent.name, name)),
    )
    .map(({ in: place, name, schema, required, wholeQuery, ...serialization }): Slot => ({
      in: place,
      name,
      schema,
      required,
      wholeQuery,
      serialization,
    }));

  const fields = withBodyFields && body && hasFields(body) ? objectFields(body.schema, lookUp) : undefined;
  for (const [name, schema] of Object.entries(fields?.properties ?? {})) {
    if (schema === false) continue;
    slots.push({
      in: "body",
      name,
      schema,
      required: fields?.required.includes(name) ?? false,
      serialization: plainly("body"),
    });
  }
  return slots;
}

const hasFields = ({ encoding }: NonNullable<Operation["body"]>): boolean =>
  ["json", "form", "multipart"].includes(encoding);

/** The slots that `key` names: `limit`, or `header.X-Id` where a name alone is ambiguous. */
export function slotsNamed(key: string, slots: Slot[]): Slot[] {
  const plain = slots.filter((slot) => sameName(slot.in, slot.name, key));
  return plain.length > 0
    ? plain
    : slots.filter(
        (slot) =>
          key.startsWith(`${slot.in}.`) && sameName(slot.in, slot.name, key.slice(slot.in.length + 1)),
      );
}

export function oneSlotNamed(key: string, slots: Slot[], site: Site, { label }: Operation): Slot | undefined {
  const [slot, ...others] = slotsNamed(key, slots);
  const names = slots.map(({ name }) => name);
  if (!slot)
    return site.error(
      `${label} has no argument "${key}".${didYouMean(key, names) || ` It has: ${names.slice(0, 30).join(", ") || "none"}.`}`,
    );
  if (others.length === 0) return slot;
  return site.error(
    `"${key}" is ambiguous in ${label}. Write ${[slot, ...others].map((each) => `${each.in}.${key}`).join(" or ")}.`,
  );
}

/** Adds the slot that a rule's `in` asks for, unless it is there. Undefined where the operation cannot take it. */
export function addSlot(
  key: string,
  place: Slot["in"],
  slots: Slot[],
  site: Site,
  { body, method }: Operation,
  { lookUp }: SpecContext,
): Slot | undefined {
  const name = key.startsWith(`${place}.`) ? key.slice(place.length + 1) : key;
  const known = slots.find((slot) => slot.in === place && sameName(place, slot.name, name));
  if (known) return known;
  if (place === "header") checkHeaderName(name, site);
  const takesFields = body
    ? hasFields(body) && (objectFields(body.schema, lookUp) ?? isUntyped(body.schema))
    : !["GET", "HEAD"].includes(method);
  if (place === "body" && !takesFields) return undefined;
  // Without a schema of the operator's, anything but a string would be a guess.
  const schema: Schema =
    site.at("schema").value === undefined &&
    site.at("value").value === undefined &&
    site.at("default").value === undefined
      ? { type: "string" }
      : true;
  const slot = { in: place, name, schema, required: false, serialization: plainly(place) };
  slots.push(slot);
  return slot;
}

const isUntyped = (schema: Schema): boolean =>
  typeof schema === "boolean" || Object.keys(schema).every((keyword) => keyword === "description");

export function applyRule(context: SpecContext, slot: Slot, rule: ArgumentRule, site: Site): void {
  slot.ruledAt = site;
  slot.rename = rule.name ?? slot.rename;
  slot.hidden = rule.hidden ?? slot.hidden;
  slot.required = rule.required ?? slot.required;
  if (rule.required === false && slot.in === "path")
    site.at("required").error("A path parameter is always required. Give it a default instead.");

  const tighter = rule.schema && schemaAt(context, site.at("schema"), { isInput: true });
  const shown: SchemaObject = {
    ...(tighter?.errorMessage && { errorMessage: tighter.errorMessage }),
    ...((rule.description ?? tighter?.description) && {
      description: rule.description ?? tighter?.description,
    }),
    ...(rule.default !== undefined && { default: rule.default as Json }),
  };
  if (tighter || Object.keys(shown).length > 0)
    slot.schema = { ...shown, allOf: tighter ? [slot.schema, tighter] : [slot.schema] };

  if (rule.default !== undefined) {
    slot.default = rule.default as Json;
    const [fault] = explain(
      { default: rule.default },
      { properties: { default: slot.schema } },
      new Validator(context.lookUp),
    );
    if (JSON.stringify(rule.default).includes("{{"))
      site
        .at("default")
        .error(
          "A default is shown to the model, so it takes no template. Pin the argument with value instead.",
        );
    else if (fault) site.at("default").error(`For ${slot.name}, ${fault}`);
  }
  if (rule.value !== undefined) {
    if (rule.default !== undefined) site.at("default").error("A pinned argument takes no default.");
    slot.pinned = true;
    slot.value = templatedAt(site.at("value"), slot.in !== "body");
  }
}

import type { Json } from "../../formats/json/objects.ts";
import { flattener } from "../../formats/json-schema/flatten.ts";
import { type Schema, type SchemaObject, typesOf } from "../../formats/json-schema/schema.ts";
import { explain } from "../../formats/json-schema/explain.ts";
import { Validator } from "../../formats/json-schema/validator.ts";
import type { Site } from "../site.ts";
import type { SpecContext } from "./context.ts";
import type { ArgumentRule } from "./format.ts";
import { defaultOf } from "./schema-defaults.ts";
import type { Slot } from "./slots.ts";
import { templatedAt } from "./template.ts";
import { schemaAt } from "./written-schema.ts";

/** One entry of `arguments`, which stands at `site`. */
export function applyRule(context: SpecContext, slot: Slot, rule: ArgumentRule, site: Site): void {
  slot.ruledAt = site;
  slot.rename = rule.name ?? slot.rename;
  slot.hidden = rule.hidden ?? slot.hidden;
  slot.required = rule.required ?? slot.required;
  slot.requiredByRule = rule.required ?? slot.requiredByRule;
  if (rule.required === false && slot.in === "path")
    site.at("required").error("A path parameter is always required. Give it a default instead.");

  const tighter = rule.schema && schemaAt(context, site.at("schema"), { isInput: true });
  if (tighter) {
    checkTypesMeet(context, slot, tighter, site.at("schema", "type"));
    slot.tightened = true;
  }
  slot.schema = reshaped(slot.schema, rule, tighter);

  if (tighter) slot.default = defaultOf(tighter, context.lookUp) ?? slot.default;
  if (rule.default !== undefined) setDefault(context, slot, site.at("default"));
  if (rule.value !== undefined) pin(context, slot, site.at("value"));
  if (rule.default !== undefined && rule.value !== undefined)
    site.at("default").error("A pinned argument takes no default.");
}

function reshaped(schema: Schema, rule: ArgumentRule, tighter: SchemaObject | undefined): Schema {
  const description = rule.description ?? tighter?.description;
  const shown: SchemaObject = {
    ...(tighter?.errorMessage && { errorMessage: tighter.errorMessage }),
    ...(description && { description }),
    ...(rule.default !== undefined && { default: rule.default as Json }),
  };
  if (tighter) return { ...shown, allOf: [schema, tighter] };
  return Object.keys(shown).length > 0 ? { ...shown, allOf: [schema] } : schema;
}

function checkTypesMeet({ lookUp }: SpecContext, slot: Slot, tighter: SchemaObject, site: Site): void {
  const kindsOf = (schema: Schema) =>
    typesOf(flattener(lookUp)(schema))?.map((type) => (type === "integer" ? "number" : type));
  const [documented, written] = [kindsOf(slot.schema), kindsOf(tighter)];
  if (!documented || !written || written.some((kind) => documented.includes(kind))) return;
  site.error(
    `No value would fit: the document has ${slot.name} as ${documented.join(" or ")}, and schema only tightens. To change its type, use an overlay.`,
  );
}

function setDefault(context: SpecContext, slot: Slot, site: Site): void {
  slot.default = site.value as Json;
  if (holdsTemplate(site))
    return site.error(
      "A default is shown to the model, so it takes no template. Pin the argument with value instead.",
    );
  const fault = faultIn(context, slot, "default", site.value);
  if (fault) site.error(fault);
}

function pin(context: SpecContext, slot: Slot, site: Site): void {
  const isText = slot.in !== "body";
  slot.pinned = true;
  slot.value = templatedAt(site, isText);
  if (holdsTemplate(site) || slot.value.kind === "digits") return;
  // A parameter travels as text, where 5 and "5" are the same.
  const readings = isText ? [site.value, site.text, Number(site.text), [site.value]] : [site.value];
  const faults = readings.map((reading) => faultIn(context, slot, "value", reading));
  // Only a warning, since the operator may know of a value that the document does not.
  if (faults.every(Boolean)) site.warn(`${faults[0]} It is sent all the same.`);
}

const holdsTemplate = (site: Site): boolean => JSON.stringify(site.value).includes("{{");

function faultIn({ lookUp }: SpecContext, slot: Slot, key: string, value: unknown): string | undefined {
  const [fault] = explain({ [key]: value }, { properties: { [key]: slot.schema } }, new Validator(lookUp));
  return fault && `For ${slot.name}, ${fault}`;
}

import type { Json } from "../../../formats/json/objects.ts";
import { flattener } from "../../../formats/json-schema/flatten.ts";
import { type Schema, type SchemaObject, typesOf } from "../../../formats/json-schema/schema.ts";
import { explain } from "../../../formats/json-schema/explain.ts";
import { Validator } from "../../../formats/json-schema/validator.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { SpecContext } from "../file/context.ts";
import type { ArgumentRule } from "../file/format.ts";
import { defaultOf } from "../schemas/defaults.ts";
import type { RequestParam } from "./params.ts";
import { templatedAt } from "../templates/template.ts";
import { schemaAt } from "../schemas/written-schema.ts";

/** Applies one entry of `arguments` to its param. */
export function applyRule(
  context: SpecContext,
  param: RequestParam,
  rule: ArgumentRule,
  node: SourceNode,
): void {
  param.configuredAt = node;
  param.rename = rule.name ?? param.rename;
  param.hidden = rule.hidden ?? param.hidden;
  param.required = rule.required ?? param.required;
  param.requiredByRule = rule.required ?? param.requiredByRule;
  if (rule.required === false && param.in === "path")
    node.at("required").error("A path parameter is always required. Give it a default instead.");

  const tighter = rule.schema && schemaAt(context, node.at("schema"), { isInput: true });
  if (tighter) {
    checkTypesMeet(context, param, tighter, node.at("schema", "type"));
    param.tightened = true;
  }
  param.schema = reshaped(param.schema, rule, tighter);

  if (tighter) param.default = defaultOf(tighter, context.lookUp) ?? param.default;
  if (rule.default !== undefined) setDefault(context, param, node.at("default"));
  if (rule.value !== undefined) pin(context, param, node.at("value"));
  if (rule.default !== undefined && rule.value !== undefined)
    node.at("default").error("A pinned argument takes no default.");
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

function checkTypesMeet(
  { lookUp }: SpecContext,
  param: RequestParam,
  tighter: SchemaObject,
  node: SourceNode,
): void {
  const kindsOf = (schema: Schema) =>
    typesOf(flattener(lookUp)(schema))?.map((type) => (type === "integer" ? "number" : type));
  const [documented, written] = [kindsOf(param.schema), kindsOf(tighter)];
  if (!documented || !written || written.some((kind) => documented.includes(kind))) return;
  node.error(
    `No value would fit: the document has ${param.name} as ${documented.join(" or ")}, and schema only tightens. To change its type, use an overlay.`,
  );
}

function setDefault(context: SpecContext, param: RequestParam, node: SourceNode): void {
  param.default = node.value as Json;
  if (holdsTemplate(node))
    return node.error(
      "A default is shown to the model, so it takes no template. Pin the argument with value instead.",
    );
  const fault = faultIn(context, param, "default", node.value);
  if (fault) node.error(fault);
}

function pin(context: SpecContext, param: RequestParam, node: SourceNode): void {
  const isText = param.in !== "body";
  param.pinned = true;
  param.value = templatedAt(node, isText);
  if (holdsTemplate(node) || param.value.kind === "digits") return;
  // A parameter travels as text, where 5 and "5" are the same.
  const readings = isText ? [node.value, node.text, Number(node.text), [node.value]] : [node.value];
  const faults = readings.map((reading) => faultIn(context, param, "value", reading));
  // Only a warning, since the operator may know of a value that the document does not.
  if (faults.every(Boolean)) node.warn(`${faults[0]} It is sent all the same.`);
}

const holdsTemplate = (node: SourceNode): boolean => JSON.stringify(node.value).includes("{{");

function faultIn(
  { lookUp }: SpecContext,
  param: RequestParam,
  key: string,
  value: unknown,
): string | undefined {
  const [fault] = explain({ [key]: value }, { properties: { [key]: param.schema } }, new Validator(lookUp));
  return fault && `For ${param.name}, ${fault}`;
}

import { keysOfPointer } from "../../openapi/address.ts";
import { cutCycles } from "../../schema/cycles.ts";
import { isObject, own } from "../../../formats/json/objects.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import { compilePattern } from "../../../formats/text/pattern.ts";
import {
  definitionRef,
  mapSubschemas,
  type Schema,
  type SchemaObject,
} from "../../../formats/json-schema/schema.ts";
import { readAs } from "../../source/config-schema.ts";
import { objectFields } from "../../schema/fields.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { SpecContext } from "../file/context.ts";
import { defaultsOfMembers } from "./defaults.ts";
import { isPassedOver, KEYWORD_SCHEMAS } from "./keywords.ts";

/**
 * Compiles a schema that the operator wrote. Unlike a document's, it is strict: a flaw is an error, and
 * nothing is loosened. What it refers to is added to the server's definitions.
 */
export function schemaAt(
  { definitions, lookUp }: SpecContext,
  root: SourceNode,
  { isInput }: { isInput: boolean },
): SchemaObject {
  const names = new Map<string, string>();
  const converted = new Map<SchemaObject, SourceNode>();

  function convert(node: SourceNode): Schema {
    if (typeof node.value === "boolean") return node.value;
    const schema = keywordsAt(node);
    checkPatterns(schema, node);
    if (schema.format && isInput) schema.assertFormat = true;
    if (schema.$ref !== undefined) schema.$ref = refer(schema.$ref, node.at("$ref"));
    const copy = mapSubschemas(schema, (_, [keyword, key]) =>
      convert(key === undefined ? node.at(keyword) : node.at(keyword, key)),
    );
    converted.set(copy, node);
    return copy;
  }

  function refer(ref: string, node: SourceNode): string | undefined {
    const target = root.at(...keysOfPointer(ref));
    if (!/^#(?:\/|$)/.test(ref) || !(isObject(target.value) || typeof target.value === "boolean")) {
      return node.error(
        `$ref "${ref}" does not lead to a schema inside this one. Only local references, such as #/$defs/name, are allowed.`,
      );
    }

    let name = names.get(ref);
    if (name === undefined) {
      names.set(ref, (name = `spec.${definitions.size}`));
      definitions.set(name, true); // holds the name while the schema refers to itself
      definitions.set(name, convert(target));
    }
    return definitionRef(name);
  }

  const errorsBefore = root.problems.errorCount;
  const whole = convert(root) as SchemaObject;
  for (const schema of cutCycles(names.values(), lookUp)) {
    const ref = converted.get(schema)?.at("$ref");
    ref?.error(`$ref "${ref.text}" leads back to itself without going into the value.`);
  }
  if (!isInput || root.problems.errorCount > errorsBefore) return whole;
  for (const schema of converted.keys()) {
    const defaults = defaultsOfMembers(schema, lookUp);
    if (Object.keys(defaults).length > 0) schema.sentDefaults = defaults;
  }
  return whole;
}

function keywordsAt(node: SourceNode): SchemaObject {
  const schema: SchemaObject = {};
  for (const keyword of Object.keys(node.value as object).filter((key) => !isPassedOver(key))) {
    const form = own(KEYWORD_SCHEMAS, keyword);
    const value = form && readAs(form, node.at(keyword));
    if (value !== undefined) schema[keyword] = value;
    if (form) continue;
    const advice =
      keyword === "nullable" ? ` Add "null" to its type.` : didYouMean(keyword, Object.keys(KEYWORD_SCHEMAS));
    node.at(keyword).error(`"${keyword}" is not a JSON Schema 2020-12 keyword that Postern knows.${advice}`);
  }
  return schema;
}

function checkPatterns({ pattern, patternProperties, additionalProperties }: SchemaObject, node: SourceNode): void {
  const keyPatterns = Object.keys(patternProperties ?? {});
  for (const source of [...(pattern === undefined ? [] : [pattern]), ...keyPatterns]) {
    if (compilePattern(source)) continue;
    node
      .at(source === pattern ? "pattern" : "patternProperties")
      .error(
        `The pattern ${source} is not valid, or cannot be enforced in linear time. Write it without lookaround, backreferences or repeats above 1000.`,
      );
  }
  if (keyPatterns.length > 1 || (keyPatterns.length === 1 && additionalProperties !== false)) {
    node
      .at("patternProperties")
      .error(
        "patternProperties can be enforced in linear time only with one pattern and additionalProperties: false.",
      );
  }
}

/** A tool's `input`. An argument that it does not name is refused, unless it says otherwise. */
export function inputAt(context: SpecContext, node: SourceNode): SchemaObject {
  const schema = node.value === undefined ? {} : schemaAt(context, node, { isInput: true });
  if ((schema.type ?? "object") !== "object") node.at("type").error("A tool's input must have type: object.");

  const offered = Object.keys(objectFields(schema, context.lookUp)?.properties ?? {});
  for (const name of offered.filter((key) => !isLegalArgumentName(key))) {
    node
      .at("properties", name)
      .error(
        `Clients refuse the argument name "${name}". Use at most 64 letters, digits, dots, dashes or underscores.`,
      );
  }
  const properties = { ...Object.fromEntries(offered.map((name) => [name, true])), ...schema.properties };
  return {
    type: "object",
    ...schema,
    properties,
    additionalProperties: schema.additionalProperties ?? false,
  };
}

export const isLegalArgumentName = (name: string): boolean => /^[a-zA-Z0-9_.-]{1,64}$/.test(name);

import { compile, TreeInterpreter } from "@jmespath-community/jmespath";
import { isObject, own } from "../../../formats/json/objects.ts";
import { inlineSchema } from "../../../discovery/listing/inline.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import type { SchemaObject } from "../../../formats/json-schema/schema.ts";
import { counted } from "../../../formats/text/format.ts";
import { flattener } from "../../../formats/json-schema/flatten.ts";
import { INCOMPLETE_KEY, type OutputPlan, PART_KEY } from "../../../catalog/tool.ts";
import { referencedNames } from "../../schema/reachable.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { SpecContext } from "../file/context.ts";
import type { ToolSpec } from "../file/format.ts";
import { messageAt } from "../templates/template.ts";
import { schemaAt } from "../schemas/written-schema.ts";

const MAX_OUTPUT_SCHEMA_CHARS = 24_000;

/**
 * The structured content of an `onStatus` answer. Clients require some for every success of a tool with an
 * output schema.
 */
const STATUS_ANSWER: SchemaObject = {
  type: "object",
  properties: { status: { type: "integer" }, message: { type: "string" } },
  required: ["status", "message"],
  additionalProperties: false,
};

const PARTIAL_ANSWER: SchemaObject = {
  type: "object",
  properties: { [INCOMPLETE_KEY]: { type: "string" } },
  required: [INCOMPLETE_KEY, PART_KEY],
};

export function defaultOutput({ spec: { defaults } }: SpecContext): OutputPlan {
  const redact = defaults?.output?.redact;
  return { maxOutputChars: defaults?.http?.maxOutputChars ?? 20_000, ...(redact?.length && { redact }) };
}

export function compileOutput(
  context: SpecContext,
  written: ToolSpec["output"],
  node: SourceNode,
): OutputPlan {
  const base = defaultOutput(context);
  if (!written) return base;
  if (written.raw && (written.select || written.schema))
    node.at("raw").error("raw gives the body as it came, so it cannot go with select or schema.");

  const redact = [...new Set([...(base.redact ?? []), ...(written.redact ?? [])])];
  const statuses = Object.keys(written.onStatus ?? {});
  return {
    maxOutputChars: written.maxOutputChars ?? base.maxOutputChars,
    select: written.select && expressionAt(node.at("select")),
    errorSelect: written.errorSelect && expressionAt(node.at("errorSelect")),
    schema: written.schema && outputSchema(context, node.at("schema"), statuses.length > 0),
    ...(redact.length > 0 && { redact }),
    ...(statuses.length > 0 && {
      onStatus: Object.fromEntries(
        statuses.map((status) => [status, messageAt(node.at("onStatus", status))]),
      ),
    }),
    ...(written.includeStatus && { includeStatus: true }),
    ...(written.raw && { raw: true }),
  };
}

function outputSchema(context: SpecContext, node: SourceNode, hasStatusAnswers: boolean): SchemaObject {
  const written = schemaAt(context, node, { isInput: false });
  const schema =
    referencedNames(written).size > 0
      ? inlineSchema(written, context.lookUp, MAX_OUTPUT_SCHEMA_CHARS)
      : written;
  // A partial result must fit too. It is marked by one more member or, if it is no object, by a wrapper.
  const isObjectSchema = schema.type === "object";
  const listed =
    isObjectSchema && (schema.additionalProperties ?? true) !== true
      ? { ...schema, properties: { ...schema.properties, ...PARTIAL_ANSWER.properties } }
      : schema;
  const others = [...(hasStatusAnswers ? [STATUS_ANSWER] : []), ...(isObjectSchema ? [] : [PARTIAL_ANSWER])];
  if (others.length === 0) return listed;
  return { ...(isObjectSchema && { type: "object" }), anyOf: [listed, ...others] };
}

/** The name of a read's `more` argument, which gives way to one of the tool's own. */
export function moreArgumentFor({ lookUp }: SpecContext, input: SchemaObject): string {
  const flatten = flattener(lookUp);
  const root = flatten(input);
  const shapes = [root, ...(root.anyOf ?? []).map(flatten)];
  let name = "more";
  while (shapes.some(({ properties }) => own(properties, name) !== undefined)) name = `_${name}`;
  return name;
}

/** The library's `compile` checks the syntax, and leaves functions until they are called. */
export function expressionAt(node: SourceNode): string {
  try {
    checkAst(compile(node.text), node, []);
  } catch (error) {
    node.error(`This is not valid JMESPath: ${(error as Error).message}`);
  }
  return node.text;
}

/** `variables` are those that an enclosing `let` binds. */
function checkAst(ast: unknown, node: SourceNode, variables: string[]): void {
  if (Array.isArray(ast)) ast.forEach((child) => checkAst(child, node, variables));
  if (!isObject(ast) || ast.type === "Literal") return;
  const name = String(ast.name);
  if (ast.type === "Field" && name in Object.prototype) {
    node.error(`JMESPath cannot select "${name}": it would find JavaScript's own member of that name.`);
  }
  if (ast.type === "Variable" && !variables.includes(name)) {
    node.error(
      `No "let" sets the JMESPath variable $${name}. For a field of that name, write "$${name}" in quotes.`,
    );
  }
  if (ast.type === "Function") checkCall(name, (ast.children as unknown[]).length, node);
  if (ast.type !== "LetExpression") return checkAst(Object.values(ast), node, variables);
  const bindings = ast.bindings as { variable: string }[];
  checkAst(bindings, node, variables);
  checkAst(ast.expression, node, [...variables, ...bindings.map(({ variable }) => variable)]);
}

function checkCall(name: string, given: number, node: SourceNode): void {
  const functions = TreeInterpreter.runtime._functionTable;
  const signature = own(functions, name)?._signature;
  if (!signature)
    return node.error(`Unknown JMESPath function ${name}().${didYouMean(name, Object.keys(functions))}`);
  const least = signature.filter(({ optional }) => !optional).length;
  if (given < least || (given > signature.length && !signature.at(-1)?.variadic)) {
    node.error(`The JMESPath function ${name}() cannot take ${counted(given, "argument")}.`);
  }
}

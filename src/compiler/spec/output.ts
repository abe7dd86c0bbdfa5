import { compile, TreeInterpreter } from "@jmespath-community/jmespath";
import { isObject, own } from "../../formats/json/objects.ts";
import { inlineSchema } from "../../discovery/listing/inline.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import { counted } from "../../formats/text/format.ts";
import type { OutputPlan } from "../../catalog/tool.ts";
import { referencedNames } from "../schema/reachable.ts";
import type { Site } from "../site.ts";
import type { SpecContext } from "./context.ts";
import type { ToolSpec } from "./format.ts";
import { messageAt } from "./template.ts";
import { schemaAt } from "./written-schema.ts";

const MAX_OUTPUT_SCHEMA_CHARS = 24_000;

/** What an `onStatus` answer gives as structured content, since a client demands some of every success. */
const STATUS_ANSWER: SchemaObject = {
  type: "object",
  properties: { status: { type: "integer" }, message: { type: "string" } },
  required: ["status", "message"],
  additionalProperties: false,
};

export function defaultOutput({ spec: { defaults } }: SpecContext): OutputPlan {
  const redact = defaults?.output?.redact;
  return { maxOutputChars: defaults?.http?.maxOutputChars ?? 20_000, ...(redact?.length && { redact }) };
}

export function compileOutput(context: SpecContext, written: ToolSpec["output"], site: Site): OutputPlan {
  const base = defaultOutput(context);
  if (!written) return base;
  if (written.raw && (written.select || written.schema))
    site.at("raw").error("raw gives the body as it came, so it cannot go with select or schema.");

  const redact = [...new Set([...(base.redact ?? []), ...(written.redact ?? [])])];
  const statuses = Object.keys(written.onStatus ?? {});
  return {
    maxOutputChars: written.maxOutputChars ?? base.maxOutputChars,
    select: written.select && expressionAt(site.at("select")),
    errorSelect: written.errorSelect && expressionAt(site.at("errorSelect")),
    schema: written.schema && outputSchema(context, site.at("schema"), statuses.length > 0),
    ...(redact.length > 0 && { redact }),
    ...(statuses.length > 0 && {
      onStatus: Object.fromEntries(
        statuses.map((status) => [status, messageAt(site.at("onStatus", status))]),
      ),
    }),
    ...(written.includeStatus && { includeStatus: true }),
    ...(written.raw && { raw: true }),
  };
}

function outputSchema(context: SpecContext, site: Site, hasStatusAnswers: boolean): SchemaObject {
  const written = schemaAt(context, site, { isInput: false });
  const schema =
    referencedNames(written).size > 0
      ? inlineSchema(written, context.lookUp, MAX_OUTPUT_SCHEMA_CHARS)
      : written;
  if (!hasStatusAnswers) return schema;
  return { ...(schema.type === "object" && { type: "object" }), anyOf: [schema, STATUS_ANSWER] };
}

/** The library's `compile` checks the syntax, and leaves functions until they are called. */
export function expressionAt(site: Site): string {
  try {
    checkNode(compile(site.text), site, []);
  } catch (error) {
    site.error(`This is not valid JMESPath: ${(error as Error).message}`);
  }
  return site.text;
}

/** `variables` are those that an enclosing `let` binds. */
function checkNode(node: unknown, site: Site, variables: string[]): void {
  if (Array.isArray(node)) node.forEach((child) => checkNode(child, site, variables));
  if (!isObject(node) || node.type === "Literal") return;
  const name = String(node.name);
  if (node.type === "Field" && name in Object.prototype) {
    site.error(`JMESPath cannot select "${name}": it would find JavaScript's own member of that name.`);
  }
  if (node.type === "Variable" && !variables.includes(name)) {
    site.error(
      `No "let" sets the JMESPath variable $${name}. For a field of that name, write "$${name}" in quotes.`,
    );
  }
  if (node.type === "Function") checkCall(name, (node.children as unknown[]).length, site);
  if (node.type !== "LetExpression") return checkNode(Object.values(node), site, variables);
  const bindings = node.bindings as { variable: string }[];
  checkNode(bindings, site, variables);
  checkNode(node.expression, site, [...variables, ...bindings.map(({ variable }) => variable)]);
}

function checkCall(name: string, given: number, site: Site): void {
  const functions = TreeInterpreter.runtime._functionTable;
  const signature = own(functions, name)?._signature;
  if (!signature)
    return site.error(`Unknown JMESPath function ${name}().${didYouMean(name, Object.keys(functions))}`);
  const least = signature.filter(({ optional }) => !optional).length;
  if (given < least || (given > signature.length && !signature.at(-1)?.variadic)) {
    site.error(`The JMESPath function ${name}() cannot take ${counted(given, "argument")}.`);
  }
}

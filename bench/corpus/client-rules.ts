import { Ajv2020 } from "ajv/dist/2020.js";
import { mapSubschemas, type Schema, typesOf } from "../../src/formats/json-schema/schema.ts";
import type { ListedTool } from "../../src/catalog/tool.ts";

const NAME = /^[A-Za-z0-9_-]{1,64}$/;
const ROOT_KEY = /^[A-Za-z0-9_.-]{1,64}$/;
const NOT_AT_ROOT = ["oneOf", "anyOf", "allOf", "not", "enum"];
const HINTS = ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] as const;

const ajv = new Ajv2020();

/** What some MCP client would refuse in a tool list: a line for each tool that has a fault. */
export function clientFaults(tools: ListedTool[]): { tool: string; fault: string }[] {
  const names = new Set<string>();
  return tools.flatMap((tool) => {
    // As a client gets it.
    const [fault] = names.has(tool.name) ? ["a repeated name"] : faultsOf(JSON.parse(JSON.stringify(tool)));
    names.add(tool.name);
    return fault === undefined ? [] : [{ tool: tool.name, fault }];
  });
}

function* faultsOf({ name, description, inputSchema, annotations }: ListedTool): Generator<string> {
  if (!NAME.test(name)) yield "an illegal name";
  if (!description) yield "no description";
  if (HINTS.some((hint) => typeof annotations[hint] !== "boolean")) yield "a missing hint";
  if (inputSchema.type !== "object") yield "a root that is no object";
  if (NOT_AT_ROOT.some((keyword) => keyword in inputSchema)) yield "composition or enum at the root";
  if (Object.keys(inputSchema.properties ?? {}).some((key) => !ROOT_KEY.test(key)))
    yield "an illegal root key";
  if (!ajv.validateSchema(inputSchema)) yield `invalid JSON Schema: ${ajv.errors?.[0]?.message}`;
  yield* schemaFaults(inputSchema, []);
}

function schemaFaults(schema: Schema, faults: string[]): string[] {
  if (typeof schema === "boolean") return faults;
  if ("$ref" in schema) faults.push("a $ref");
  if (typesOf(schema)?.includes("array") && schema.items === undefined) faults.push("an array without items");
  if (Object.keys(schema).some((keyword) => keyword.startsWith("x-"))) faults.push("an x- keyword");
  const patterns = [schema.pattern ?? "", ...Object.keys(schema.patternProperties ?? {})];
  if (!patterns.every(compiles)) faults.push("a pattern that does not compile");
  mapSubschemas(schema, (subschema) => {
    schemaFaults(subschema, faults);
    return subschema;
  });
  return faults;
}

function compiles(pattern: string): boolean {
  try {
    new RegExp(pattern, "u");
    return true;
  } catch {
    return false;
  }
}

import { isUnsafeInteger } from "../../formats/json/numbers.ts";
import {
  definitionName,
  type Definitions,
  type Schema,
  type SchemaObject,
  type SchemaType,
  typesOf,
} from "../../formats/json-schema/schema.ts";
import { exactNumber, isExactNumber, isRecord, parseExact } from "../../formats/json/exact.ts";
import { excessIn, measureJson } from "../../formats/json/measure.ts";
import { own } from "../../formats/json/objects.ts";
import { nameOf, type Path } from "../../formats/json/path.ts";
import { ToolError } from "../core/tool-error.ts";
import { isUnrounded } from "./unrounded.ts";

const INTEGER = /^-?(?:0|[1-9]\d{0,99})$/;
const DECIMAL = /^-?(?:0|[1-9]\d{0,99})(?:\.\d{1,100})?(?:[eE][+-]?\d{1,2})?$/;
const MAX_DEPTH = 128;

interface InterpretOptions {
  definitions: Definitions;
  /** A document's types are often loose, and so text may also stand for any number or boolean. */
  isLenient?: boolean;
}

/**
 * The only readings that are not literal. Where no string is allowed, JSON text may stand for an object
 * or a list, and digits for a 64-bit integer. `schemas` are all that may apply to `value`.
 */
export function interpret(value: unknown, schemas: Schema[], path: Path, options: InterpretOptions): unknown {
  if (path.length > MAX_DEPTH) return value;
  const { definitions, isLenient } = options;
  const parts = partsOf(schemas, definitions);
  const types = new Set(schemas.flatMap((schema) => allowedTypes(schema, definitions) ?? []));

  if (typeof value === "string") {
    if (types.size === 0 || types.has("string")) return value;
    if (INTEGER.test(value) && (types.has("integer") || types.has("number")))
      return integerFrom(value, isLenient || parts.some(isLong));
    if (isLenient && types.has("number") && DECIMAL.test(value)) return parseExact(value);
    if (isLenient && types.has("boolean") && /^(?:true|false)$/.test(value)) return value === "true";
    const parsed = types.has("object") || types.has("array") ? containerFrom(value) : undefined;
    return parsed === undefined ? value : interpret(parsed, schemas, path, options);
  }
  if (Array.isArray(value)) {
    return value.map((item, index) => {
      const itemSchemas = parts.flatMap<Schema>((part) => part.prefixItems?.[index] ?? part.items ?? []);
      return interpret(item, itemSchemas, [...path, index], options);
    });
  }
  if (isRecord(value)) {
    const fields = Object.entries(value).map(([key, field]) => {
      const fieldSchemas = parts.flatMap<Schema>(
        (part) => own(part.properties, key) ?? part.additionalProperties ?? [],
      );
      return [key, interpret(field, fieldSchemas, [...path, key], options)];
    });
    return Object.fromEntries(fields);
  }
  if (!isUnrounded(value)) refuseIfRounded(value, types, path);
  return value;
}

const isLong = ({ format }: SchemaObject): boolean => format === "int64" || format === "uint64";

function integerFrom(digits: string, mayBeText: boolean): unknown {
  if (isUnsafeInteger(digits)) return exactNumber(digits);
  return mayBeText ? Number(digits) : digits;
}

function containerFrom(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const excess = excessIn(measureJson(text));
  if (excess) throw new ToolError("invalid", `An argument sent as JSON text ${excess}`);
  try {
    return parseExact(text);
  } catch {
    return undefined;
  }
}

/** The client may have rounded such an integer already. `6.02e23` for a `number` claims no more digits. */
function refuseIfRounded(value: unknown, types: Set<SchemaType>, path: Path): void {
  const written = isExactNumber(value) ? value.rawJSON : typeof value === "number" ? String(value) : "0";
  if (Math.abs(Number(written)) <= Number.MAX_SAFE_INTEGER) return;
  if (/[.e]/i.test(written) && (types.has("number") || !types.has("integer"))) return;
  const advice = "is an integer beyond 2^53, which may have been rounded. Send its digits as a string.";
  throw new ToolError("invalid", `Invalid arguments:\n- ${nameOf(path)} ${advice}`);
}

/** `schemas`, and all that they refer to or are composed of. */
function partsOf(schemas: Schema[], definitions: Definitions): SchemaObject[] {
  const parts = new Set(schemas);
  for (const part of parts) {
    if (typeof part === "boolean") continue;
    if (part.$ref) parts.add(definitions(definitionName(part.$ref)) ?? true);
    for (const inner of [part.allOf, part.anyOf, part.oneOf]) inner?.forEach((schema) => parts.add(schema));
  }
  return [...parts].filter((part) => typeof part !== "boolean");
}

const knownTypes = new WeakMap<SchemaObject, SchemaType[] | undefined>();

/** Undefined where the schema does not say. */
function allowedTypes(schema: Schema, definitions: Definitions): SchemaType[] | undefined {
  if (typeof schema === "boolean") return undefined;
  if (!knownTypes.has(schema)) {
    const inner = (part: Schema) => allowedTypes(part, definitions);
    const referred = schema.$ref ? [definitions(definitionName(schema.$ref)) ?? true] : [];
    const branches = (schema.anyOf ?? schema.oneOf)?.map(inner);
    const ofUnion = branches?.every((types) => types !== undefined) ? branches.flat() : undefined;
    knownTypes.set(
      schema,
      typesOf(schema) ?? [...referred, ...(schema.allOf ?? [])].map(inner).find(Boolean) ?? ofUnion,
    );
  }
  return knownTypes.get(schema);
}

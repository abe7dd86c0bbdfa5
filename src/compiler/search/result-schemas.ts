import { hash } from "node:crypto";
import { definitionRef, type Schema, type SchemaObject } from "../../formats/json-schema/schema.ts";
import { isObject, listIn, objectIn } from "../../formats/json/objects.ts";
import type { DeclaredResult } from "../openapi/api.ts";
import { textsIn } from "../openapi/fields.ts";
import { remember } from "./remember.ts";

/** Schemas read for one server, which take about 3 MB. What lies beyond them is unknown. */
const MOST_SCHEMAS = 150_000;
const DEEPEST_NESTING = 12;
const MOST_BRANCHES = 8;
const MOST_CHOICES = 12;
const TYPES = ["integer", "number", "boolean", "object", "array", "string"] as const;

/**
 * Response schemas, reduced to names, types and short enums, with each that the document shares stored once.
 * They are only shown, so a flaw in one is no error. `true` stands for a string, or for what is unknown.
 */
export class ResultSchemas {
  readonly definitions = new Map<string, Schema>();
  readonly #refs = new Map<string, string>();
  readonly #queue = new Map<string, () => Schema>();
  #room = MOST_SCHEMAS;

  /** What it refers to is defined only after `complete`, so that the room goes to the outermost schemas. */
  reduce({ schema, resolve }: DeclaredResult): Schema {
    return this.#reduce(schema, resolve, 0);
  }

  complete(): void {
    for (const [name, build] of this.#queue) this.definitions.set(name, build());
    this.#queue.clear();
  }

  /** Stores a tool's result, and gives its name. Equal ones share it. */
  add(schema: Schema): string {
    const name = hash("sha256", JSON.stringify(schema), "base64url").slice(0, 10);
    this.definitions.set(name, schema);
    return name;
  }

  #reduce(raw: unknown, resolve: DeclaredResult["resolve"], depth: number): Schema {
    if (!isObject(raw) || depth > DEEPEST_NESTING || this.#room-- <= 0) return true;
    const inner = (schema: unknown) => this.#reduce(schema, resolve, depth + 1);
    const schema: SchemaObject = {};
    if (typeof raw.$ref === "string") schema.$ref = this.#refer(raw.$ref, resolve);

    const fields = Object.entries(objectIn(raw.properties)).filter(([, field]) => !objectIn(field).writeOnly);
    if (fields.length > 0)
      schema.properties = Object.fromEntries(fields.map(([name, field]) => [name, inner(field)]));
    if (raw.items) schema.items = inner(raw.items);
    const parts = listIn(raw.allOf).map(inner);
    const branches = listIn(raw.anyOf ?? raw.oneOf)
      .filter((branch) => !onlyAdmitsNull(objectIn(branch)))
      .slice(0, MOST_BRANCHES)
      .map(inner);
    // A union of an id and a record mostly holds the id, so the record's fields are not shown.
    if (branches.includes(true) && Object.keys(schema).length === 0 && parts.length === 0) return true;
    if (branches.length === 1) parts.push(...branches);
    else if (branches.length > 1) schema.anyOf = branches;
    if (parts.length === 1 && Object.keys(schema).length === 0) return parts[0] ?? true;
    if (parts.length > 0) schema.allOf = parts;
    if (Object.keys(schema).length > 0) return schema;

    const type = TYPES.find((name) => textsIn(raw.type).includes(name));
    const choices = listIn(raw.enum).filter((choice) => typeof choice === "string");
    if (choices.length > 0 && choices.length <= MOST_CHOICES) return { type: "string", enum: choices };
    return type && (type !== "string" || depth === 0) ? { type } : true;
  }

  #refer(ref: string, resolve: DeclaredResult["resolve"]): string {
    return remember(this.#refs, ref, () => {
      const name = this.#refs.size.toString(36);
      this.#queue.set(name, () => this.#reduce(resolve(ref), resolve, 1));
      return definitionRef(name);
    });
  }
}

/** OpenAPI 3.0 has no null type, so its documents write a nullable object with nothing in it. */
const onlyAdmitsNull = ({ type, nullable, properties }: Record<string, unknown>): boolean =>
  type === "null" || (type === "object" && nullable === true && properties === undefined);

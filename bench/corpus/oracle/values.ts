import * as fc from "fast-check";
import { follow, NoArguments, nodeOf, nodesOf, type Node } from "./document.ts";
import type { Random } from "./random.ts";

const OPTIONAL_FIELDS_DEPTH = 3;
const DEEPEST_VALUE = 12;
const AWKWARD_TEXTS = ["plain", "two words", "a&b=c", "50% + #1?", "x/y;z", "café ☕", 'say "hi"'];
const HEADER_TEXTS = ["plain", "a-b_c.d"];

/** Makes values that a vendor's schema allows, with the characters that serializers get wrong. */
export class Values {
  #document: Node;
  #random: Random;

  constructor(document: Node, random: Random) {
    this.#document = document;
    this.#random = random;
  }

  /** One schema for `written`, its `allOf` and one branch of each union. */
  shape(written: unknown, seen = new Set<Node>()): Node {
    const schema = follow(this.#document, written);
    if (seen.has(schema)) return {};
    seen.add(schema);
    const unions = [schema.oneOf, schema.anyOf].map(nodesOf).filter((branches) => branches.length > 0);
    const chosen = unions.map((branches) => this.#random.pick(branches));
    const { propertyName, mapping } = nodeOf(schema.discriminator);
    const [tag] = Object.entries(nodeOf(mapping)).find(([, ref]) => ref === chosen[0]?.$ref) ?? [];
    const tagged = tag === undefined ? [] : [{ properties: { [String(propertyName)]: { const: tag } } }];
    const parts = [...nodesOf(schema.allOf), ...chosen, ...tagged];
    const shapes = [...parts.map((part) => this.shape(part, seen)), schema];
    const properties = new Map<string, unknown>();
    for (const [name, field] of shapes.flatMap((shape) => Object.entries(nodeOf(shape.properties)))) {
      properties.set(name, properties.has(name) ? { allOf: [properties.get(name), field] } : field);
    }
    return {
      ...Object.assign({}, ...shapes),
      ...(properties.size > 0 && { properties: Object.fromEntries(properties) }),
      required: shapes.flatMap((shape) => (Array.isArray(shape.required) ? shape.required : [])),
    };
  }

  async of(written: unknown, isHeader = false, depth = 0): Promise<unknown> {
    if (depth > DEEPEST_VALUE) throw new NoArguments("required fields without end");
    const schema = this.shape(written);
    const type =
      [schema.type].flat()[0] ?? (schema.properties ? "object" : schema.items ? "array" : "string");
    if (schema.const !== undefined) return schema.const;
    if (Array.isArray(schema.enum) && type !== "array") {
      const kind = type === "integer" ? "number" : type;
      const choices = schema.enum.filter(
        (choice) => choice !== null && (!schema.type || typeof choice === kind),
      );
      if (choices.length === 0) throw new NoArguments("an enum that contradicts its type");
      return this.#random.pick(choices);
    }
    if (type === "boolean") return this.#random.pick([true, false]);
    if (type === "null") return null;
    if (type === "integer" || type === "number") return numberFor(schema, type);
    if (type === "object") return this.#object(schema, isHeader, depth);
    if (type !== "array") return this.#text(schema, isHeader);

    const wanted = depth < OPTIONAL_FIELDS_DEPTH && !schema.uniqueItems ? 2 : 1;
    const length = clamp(wanted, schema.minItems, schema.maxItems);
    if (length > 100 || (length > 1 && schema.uniqueItems)) throw new NoArguments("a demanding list");
    const items = [];
    const item = schema.enum ? { enum: schema.enum, ...nodeOf(schema.items) } : schema.items;
    while (items.length < length) items.push(await this.of(item, isHeader, depth + 1));
    return items;
  }

  async #object(schema: Node, isHeader: boolean, depth: number): Promise<Node> {
    const required = schema.required as string[];
    const properties = nodeOf(schema.properties);
    const names = new Set([...required, ...Object.keys(properties)]);
    if (names.size === 0 && schema.additionalProperties !== false && !schema.propertyNames)
      names.add(`key${this.#random.below(1e6)}`);
    const value: Node = {};
    for (const name of names) {
      const field = properties[name] ?? schema.additionalProperties;
      if (nodeOf(field).readOnly || this.shape(field).readOnly) continue;
      const isWanted = depth < OPTIONAL_FIELDS_DEPTH && (names.size === 1 || this.#random.below(2) === 0);
      const isRequired = required.includes(name) || Object.keys(value).length < Number(schema.minProperties);
      if (isRequired || isWanted) value[name] = await this.of(field, isHeader, depth + 1);
    }
    return value;
  }

  async #text(schema: Node, isHeader: boolean): Promise<string> {
    if (schema.format === "binary" || schema.format === "byte") return btoa("\x00\xff bytes");
    const fitted = (text: string) => {
      const characters = [...text];
      const length = clamp(characters.length, schema.minLength, schema.maxLength);
      return Array.from({ length }, (_, index) => characters[index] ?? "x")
        .join("")
        .replace(/ $/, "x");
    };
    const text = fitted(this.#random.pick(isHeader ? HEADER_TEXTS : AWKWARD_TEXTS));
    if (typeof schema.pattern !== "string") return text;
    const matching = await textsMatching(schema.pattern, this.#random.below(2 ** 31));
    const found = matching.find(
      (candidate) => /^(?!\.+$)[!-~]+$/.test(candidate) && fitted(candidate) === candidate,
    );
    if (found === undefined) throw new NoArguments("a pattern with no known match");
    return found;
  }
}

async function textsMatching(pattern: string, seed: number): Promise<string[]> {
  // Long repeats make texts of megabytes, and a pattern between slashes is not meant as it is written.
  if (/\{\d*,?\d{4}|^\/\^/.test(pattern)) return [];
  try {
    return await fc.sample(fc.stringMatching(new RegExp(pattern, "u")), { seed, numRuns: 20 });
  } catch {
    return [];
  }
}

const clamp = (value: number, least: unknown, most: unknown): number =>
  Math.min(Math.max(value, Number(least ?? -Infinity)), Number(most ?? Infinity));

function numberFor(schema: Node, type: string): number {
  const step = Number(schema.multipleOf ?? (type === "integer" ? 1 : 0.25));
  const inside = (inclusive: unknown, exclusive: unknown, inwards: number) =>
    typeof exclusive === "number" ? exclusive + inwards : exclusive ? Number(inclusive) + inwards : inclusive;
  const least = inside(schema.minimum, schema.exclusiveMinimum, step);
  const most = inside(schema.maximum, schema.exclusiveMaximum, -step);
  return clamp(Number((7 * step).toPrecision(12)), least, most);
}

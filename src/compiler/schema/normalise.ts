import { isObject, listIn } from "../../formats/json/objects.ts";
import { compilePattern } from "../../formats/text/pattern.ts";
import type { Schema, SchemaObject } from "../../formats/json-schema/schema.ts";
import { conditionKeywords, fieldKeywords, isSchema, itemKeywords } from "./children.ts";
import { ALONE, limitOfWhole, isComposite, type SchemaUse } from "./composition.ts";
import { DefinitionTable, SchemaError } from "./definitions.ts";
import { asMeant, noteOnChoices } from "./generators.ts";
import { plainKeywords } from "./keywords.ts";
import { hasNullType, isNullable, orNull } from "./nullable.ts";
import { Subtypes } from "./subtypes.ts";
import { limitsRest, mentionedFields, refOf, restOf, RawSchemas, type Raw } from "./raw-schemas.ts";

interface NormaliserOptions {
  /** Undefined if there is nothing at `ref`. */
  resolve: (ref: string) => unknown;
  warn: (message: string) => void;
  /** OpenAPI 2.0 or 3.0, where constraints beside a `$ref` are ignored. */
  legacy: boolean;
  /** `components.schemas`, where a discriminator's subtypes are found. */
  namedSchemas: Record<string, unknown>;
}

const DEEPEST_NESTING = 200;
const KEPT_BESIDE_LEGACY_REF = [
  "$ref",
  "title",
  "description",
  "default",
  "example",
  "examples",
  "deprecated",
];

/** Turns a document's request schemas, of any version and however sloppy, into clean JSON Schema 2020-12. */
export class SchemaNormaliser {
  #options: NormaliserOptions;
  #rawSchemas: RawSchemas;
  #subtypes: Subtypes;
  #table = new DefinitionTable();
  #seenPatterns = new Set<string>();
  readonly definitions: Map<string, Schema> = this.#table.definitions;

  constructor(options: NormaliserOptions) {
    this.#options = options;
    this.#rawSchemas = new RawSchemas(options.resolve, options.namedSchemas);
    this.#subtypes = new Subtypes(this.#rawSchemas);
  }

  normalise(raw: unknown): Schema {
    const schema = this.#convert(raw, ALONE);
    this.#table.complete(schema);
    return schema;
  }

  #convert(raw: unknown, use: SchemaUse): Schema {
    if (typeof raw === "boolean") return raw;
    if (!isObject(raw)) return {};
    if (use.depth > DEEPEST_NESTING) {
      throw new SchemaError(`a schema is nested more than ${DEEPEST_NESTING} levels deep`);
    }
    const { legacy } = this.#options;
    const read =
      legacy && refOf(raw) !== undefined
        ? Object.fromEntries(KEPT_BESIDE_LEGACY_REF.filter((key) => key in raw).map((key) => [key, raw[key]]))
        : asMeant(raw);
    const schema = (use.isPart ? undefined : this.#asUnion(read, use)) ?? this.#asWritten(read, use);
    const choicesNote = noteOnChoices(raw);
    if (choicesNote) schema.choicesNote = choicesNote;
    return isNullable(raw) || (legacy && hasNullType(schema)) ? orNull(schema) : schema;
  }

  /** A base schema with a discriminator becomes a union of its subtypes. */
  #asUnion(raw: Raw, { omitted, depth }: SchemaUse): SchemaObject | undefined {
    const branches = this.#subtypes.alternativesTo(raw);
    if (branches.length === 0) return undefined;
    const anyOf = branches.map((branch) =>
      this.#convert(branch, { isPart: false, omitted, depth: depth + 1 }),
    );
    const { description } = plainKeywords(raw);
    return { ...(description !== undefined && { description }), anyOf };
  }

  #asWritten(raw: Raw, use: SchemaUse): SchemaObject {
    const depth = use.depth + 1;
    const composite = isComposite(raw);
    // For a lone `$ref`, read-only fields are removed in the definition that it refers to.
    const readOnly =
      refOf(raw) !== undefined && !composite && !raw.required ? [] : this.#rawSchemas.readOnlyFields(raw);
    const omitted = readOnly.length > 0 ? new Set([...use.omitted, ...readOnly]) : use.omitted;
    const within: SchemaUse = { isPart: use.isPart || composite, omitted, depth };
    const convertChild = (child: unknown) => this.#convert(child, { ...ALONE, depth });
    const opened = within.isPart && limitsRest(raw) ? { ...raw, additionalProperties: undefined } : raw;

    const schema: SchemaObject = {
      ...plainKeywords(raw),
      ...fieldKeywords(opened, omitted, convertChild),
      ...itemKeywords(raw, convertChild),
      ...conditionKeywords(raw, convertChild, (part) => this.#convert(part, { ...within, isPart: true })),
      ...this.#composition(raw, within, use.isPart && this.#rawSchemas.listsSubtypes(raw)),
    };
    if (schema.pattern !== undefined) this.#checkPattern(schema.pattern);
    const whole = !use.isPart && (composite || limitsRest(raw)) && limitOfWhole(raw, this.#rawSchemas);
    if (whole) {
      const known = whole.known.filter((name) => !omitted.has(name)).map((name) => [name, true]);
      if (known.length > 0) schema.properties = { ...Object.fromEntries(known), ...schema.properties };
      // Through a `$ref`, since the inherited `additionalProperties` may be this very schema.
      schema.additionalProperties ??= whole.rest && convertChild(this.#rawSchemas.refer(whole.rest));
    }
    // If `additionalProperties` was dropped above, still say that other members are allowed.
    if (restOf(raw)) schema.additionalProperties ??= true;
    return schema;
  }

  /** `oneOf` becomes `anyOf`: real branches overlap, and the API takes a value that fits two. */
  #composition(raw: Raw, within: SchemaUse, isInherited: boolean): SchemaObject {
    const schema: SchemaObject = {};
    const ref = refOf(raw);
    if (ref !== undefined) schema.$ref = this.#refer(ref, within);
    const allOf = listIn(raw.allOf)
      .filter(isSchema)
      .map((part) => this.#convert(part, within));
    // A subtype inherits its parent's fields, but not the parent's union of subtypes.
    for (const union of isInherited ? [] : [raw.anyOf, raw.oneOf]) {
      const anyOf = listIn(union)
        .filter(isSchema)
        .map((branch) => this.#convert(this.#subtypes.withTag(raw, branch), within));
      if (anyOf.length === 0) continue;
      if (schema.anyOf) allOf.push({ anyOf });
      else schema.anyOf = anyOf;
    }
    if (allOf.length > 0) schema.allOf = allOf;
    return schema;
  }

  /** A schema gets a second definition only where its use changes what it means. */
  #refer(ref: string, use: SchemaUse): string {
    const target = this.#rawSchemas.target(ref);
    if (target === undefined) throw new SchemaError(`$ref "${ref}" leads nowhere`);
    const isPart = use.isPart && isObject(target) && this.#differsAsPart(target);
    const omitted = this.#omittedFromOutside(target, use.omitted);
    const variant = JSON.stringify([isPart, omitted]);
    return this.#table.refer(target, this.#subtypes.nameOf(target) ?? ref, variant, () =>
      this.#convert(target, { isPart, omitted: new Set(omitted), depth: 0 }),
    );
  }

  #differsAsPart(target: Raw): boolean {
    const related = this.#rawSchemas.withBranches(target);
    const isParent = (raw: Raw) => this.#rawSchemas.listsSubtypes(raw) || this.#subtypes.hasSubtypes(raw);
    return related.some(limitsRest) || (isComposite(target) ? isParent(target) : related.some(isParent));
  }

  #omittedFromOutside(target: unknown, omitted: ReadonlySet<string>): string[] {
    if (omitted.size === 0) return [];
    const mentioned = this.#rawSchemas.withBranches(target).flatMap(mentionedFields);
    const known = new Set(this.#rawSchemas.readOnlyFields(target));
    return [...new Set(mentioned)].filter((name) => omitted.has(name) && !known.has(name));
  }

  #checkPattern(pattern: string): void {
    if (this.#seenPatterns.has(pattern)) return;
    this.#seenPatterns.add(pattern);
    if (!compilePattern(pattern)) {
      this.#options.warn(
        `The pattern ${JSON.stringify(pattern)} cannot be enforced, so only the API checks it.`,
      );
    }
  }
}

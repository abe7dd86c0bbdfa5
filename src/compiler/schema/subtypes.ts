import { isObject, listIn, objectIn, own } from "../../formats/json/objects.ts";
import { branchesOf, namesIn, refOf, type Raw, type RawSchemas } from "./raw-schemas.ts";

interface Discriminator {
  field: string;
  /** The values of `field` that the mapping gives each schema. */
  tags: Map<unknown, string[]>;
}

/** Spells out what a `discriminator` implies, as plain unions in the document's own terms. */
export class Subtypes {
  #rawSchemas: RawSchemas;
  #names = new Map<unknown, string>();
  #children = new Map<unknown, Raw[]>();
  #discriminators = new WeakMap<Raw, Discriminator>();

  constructor(rawSchemas: RawSchemas) {
    this.#rawSchemas = rawSchemas;
    for (const [name, schema] of Object.entries(rawSchemas.named)) {
      if (!isObject(schema)) continue;
      this.#names.set(schema, name);
      for (const member of listIn(schema.allOf)) {
        const parent = rawSchemas.targetOf(member);
        if (parent && !this.#children.get(parent)?.push(schema)) this.#children.set(parent, [schema]);
      }
    }
  }

  nameOf(raw: unknown): string | undefined {
    return this.#names.get(raw);
  }

  /** Whether `parent` has a discriminator and subtypes, and does not list them in a union itself. */
  hasSubtypes(parent: Raw): boolean {
    const isExtended = this.#children.has(parent) || Boolean(this.#declared(parent)?.tags.size);
    return isExtended && branchesOf(parent).length === 0 && this.#inherited(parent) !== undefined;
  }

  #subtypesOf(parent: Raw): Raw[] {
    if (!this.hasSubtypes(parent)) return [];
    const subtypes = new Set<unknown>([parent, ...(this.#declared(parent)?.tags.keys() ?? [])]);
    for (const subtype of subtypes)
      for (const child of this.#children.get(subtype) ?? []) subtypes.add(child);
    return [...subtypes].slice(1).filter(isObject);
  }

  /** A branch for each subtype, and one for the parent itself under any other tag. */
  alternativesTo(parent: Raw): Raw[] {
    const subtypes = this.#subtypesOf(parent);
    const discriminator = subtypes.length > 0 && this.#inherited(parent);
    if (!discriminator) return [];
    const { field } = discriminator;
    const refer = (schema: Raw) => this.#rawSchemas.refer(schema);
    const taken = new Set<unknown>();
    const branches = subtypes.map((subtype) => {
      const tags = this.#tagsOf(subtype, discriminator);
      for (const tag of tags) taken.add(tag);
      const parts = this.#rawSchemas.withBases(subtype).includes(parent) ? [subtype] : [subtype, parent];
      return tagged(parts.map(refer), field, tags.length > 0 ? { enum: tags } : {});
    });
    for (const tag of discriminator.tags.get(parent) ?? []) taken.delete(tag);
    const left = this.#allowed(parent, field)?.filter((tag) => !taken.has(tag));
    const isRequired = this.#rawSchemas
      .withBases(parent)
      .some((part) => namesIn(part.required).includes(field));
    if (left?.length === 0 && isRequired) return branches;
    const otherTags = left?.length ? { enum: left } : { not: { enum: [...taken] } };
    return [tagged([refer(parent)], field, taken.size > 0 ? otherTags : {}), ...branches];
  }

  /** A branch of `union`, with the tag that selects it where the branch does not say so itself. */
  withTag(union: Raw, branch: unknown): unknown {
    const discriminator = this.#declared(union);
    const target = this.#rawSchemas.targetOf(branch);
    if (!discriminator || refOf(branch) === undefined || !isObject(target)) return branch;
    const allowed = this.#allowed(target, discriminator.field);
    if (allowed?.length === 1 || branchesOf(target).length > 0 || this.hasSubtypes(target)) return branch;
    const tags = this.#tagsOf(target, discriminator);
    if (tags.length === 0) return branch;
    // A tag guessed from the schema's name is often wrong, so it is given as an example only.
    const isStated = allowed !== undefined || discriminator.tags.has(target);
    return tagged([branch], discriminator.field, isStated ? { enum: tags } : { examples: tags });
  }

  #tagsOf(subtype: Raw, { field, tags }: Discriminator): unknown[] {
    const implied =
      subtype["x-ms-discriminator-value"] ?? subtype["x-discriminator-value"] ?? this.nameOf(subtype);
    const written = tags.get(subtype) ?? namesIn([implied ?? null]);
    const allowed = this.#allowed(subtype, field);
    if (!allowed) return written;
    const folded = new Set(written.map((tag) => tag.toLowerCase()));
    return allowed.length === 1 ? allowed : allowed.filter((tag) => folded.has(String(tag).toLowerCase()));
  }

  /** The narrowest list of values that `schema` gives for `field`. */
  #allowed(schema: Raw, field: string): unknown[] | undefined {
    return this.#rawSchemas
      .withBases(schema)
      .flatMap((part) => this.#rawSchemas.withBases(own(objectIn(part.properties), field)))
      .map((part) => ("const" in part ? [part.const] : listIn(part.enum)))
      .filter((values) => values.length > 0)
      .toSorted((a, b) => a.length - b.length)[0];
  }

  #inherited(schema: Raw): Discriminator | undefined {
    const declaring = this.#rawSchemas.withBases(schema).find((part) => part.discriminator);
    return declaring && this.#declared(declaring);
  }

  #declared(schema: Raw): Discriminator | undefined {
    const { propertyName: field = schema.discriminator, mapping } = objectIn(schema.discriminator);
    if (typeof field !== "string") return undefined;
    if (!this.#discriminators.has(schema)) {
      const tags = new Map<unknown, string[]>();
      for (const [tag, ref] of Object.entries(objectIn(mapping))) {
        const target =
          typeof ref === "string" && (own(this.#rawSchemas.named, ref) ?? this.#rawSchemas.target(ref));
        if (target) tags.set(target, [...(tags.get(target) ?? []), tag]);
      }
      this.#discriminators.set(schema, { field, tags });
    }
    return this.#discriminators.get(schema);
  }
}

const tagged = (allOf: unknown[], field: string, tag: Raw): Raw => ({ allOf, properties: { [field]: tag } });

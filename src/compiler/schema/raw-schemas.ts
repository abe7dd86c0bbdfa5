import { isObject, listIn, objectIn } from "../../formats/json/objects.ts";

/** A schema as a document wrote it: any keyword may hold anything. */
export type Raw = Record<string, unknown>;

export const isTrue = (flag: unknown): boolean => flag === true || flag === "true";
export const branchesOf = (raw: Raw): unknown[] => [...listIn(raw.oneOf), ...listIn(raw.anyOf)];
export const fieldNames = (raw: Raw): string[] => Object.keys(objectIn(raw.properties));
/** What `raw` says of the fields that it does not declare. */
export const restOf = (raw: Raw): unknown => raw.additionalProperties ?? raw.unevaluatedProperties;
export const limitsRest = (raw: Raw): boolean =>
  restOf(raw) === false || Object.keys(objectIn(restOf(raw))).length > 0;

export function refOf(raw: unknown): string | undefined {
  const ref = isObject(raw) ? (raw.$ref ?? raw.$dynamicRef) : undefined;
  return typeof ref === "string" ? ref : undefined;
}

/** YAML reads the name in `required: [404]` as a number. */
export const namesIn = (list: unknown): string[] =>
  listIn(list)
    .filter((name) => typeof name !== "object")
    .map(String);

export const mentionedFields = (raw: Raw): string[] => [...fieldNames(raw), ...namesIn(raw.required)];

/** Follows references between a document's schemas, before they are normalised. */
export class RawSchemas {
  readonly named: Raw;
  #resolve: (ref: string) => unknown;
  #targets = new Map<string, unknown>();
  #listsSubtypes = new WeakMap<Raw, boolean>();

  constructor(resolve: (ref: string) => unknown, named: Raw) {
    this.#resolve = resolve;
    this.named = named;
  }

  target(ref: string): unknown {
    if (!this.#targets.has(ref)) this.#targets.set(ref, this.#resolve(ref));
    return this.#targets.get(ref);
  }

  /** Makes a `$ref` to a schema object, which may have no pointer in the document. */
  refer(schema: Raw): Raw {
    const $ref = `found:${this.#targets.size}`;
    this.#targets.set($ref, schema);
    return { $ref };
  }

  targetOf(raw: unknown): unknown {
    const ref = refOf(raw);
    return ref === undefined ? undefined : this.target(ref);
  }

  /** `raw` and all that it includes through `$ref` and `allOf`, nearest first. */
  withBases(raw: unknown): Raw[] {
    return this.#gather(raw, () => []);
  }

  /** `withBases`, and the branches of their unions: every schema that may describe the same value. */
  withBranches(raw: unknown): Raw[] {
    return this.#gather(raw, (member) =>
      member !== raw && this.listsSubtypes(member) ? [] : branchesOf(member),
    );
  }

  /** Whether `raw` is a union of schemas that in turn inherit from it. */
  listsSubtypes(raw: Raw): boolean {
    let answer = this.#listsSubtypes.get(raw);
    if (answer === undefined) {
      answer = branchesOf(raw).some((branch) => this.withBases(branch).includes(raw));
      this.#listsSubtypes.set(raw, answer);
    }
    return answer;
  }

  /** The fields that `raw` or any of its bases marks as `readOnly`. */
  readOnlyFields(raw: unknown): string[] {
    return this.withBases(raw).flatMap((member) =>
      Object.entries(objectIn(member.properties))
        .filter(([, field]) => isTrue(this.withBases(field).find((part) => "readOnly" in part)?.readOnly))
        .map(([name]) => name),
    );
  }

  #gather(raw: unknown, alsoFrom: (member: Raw) => unknown[]): Raw[] {
    const members = new Set(isObject(raw) ? [raw] : []);
    for (const member of members) {
      for (const next of [this.targetOf(member), ...listIn(member.allOf), ...alsoFrom(member)]) {
        if (isObject(next)) members.add(next);
      }
    }
    return [...members];
  }
}

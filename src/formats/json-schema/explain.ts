import { nameOf, type Path } from "../json/path.ts";
import { isObject, own } from "../json/objects.ts";
import { definitionName, type Schema, type SchemaObject } from "./schema.ts";
import { tagsOf, type Validator } from "./validator.ts";
import { eitherOf, missingWords, unknownWords, whatCame, whatIsAllowed, WORDED_KEYWORDS } from "./wording.ts";

export const MAX_FAULTS = 6;

interface Fault {
  path: Path;
  words: string;
  /** What would have been allowed, when the value as a whole is wrong. */
  allowed?: string;
  found?: unknown;
  isMissing?: boolean;
  /** A wrong choice, which in a union suggests that another branch was meant. */
  isWrongChoice?: boolean;
}

/** What is wrong with `value`, each in a line that names the argument, what is allowed and what came. */
export function explain(value: unknown, schema: Schema, validator: Validator, quoteValues = true): string[] {
  const got = (found: unknown) => (quoteValues ? `; got ${whatCame(found)}` : "");

  function faultsIn(value: unknown, schema: Schema, path: Path): Fault[] {
    const innermost = validator.faultIn(value, schema);
    if (innermost === undefined) return [];
    if (typeof schema === "boolean") return [{ path, words: "is not allowed." }];
    if (schema.errorMessage) return [{ path, words: `is invalid${got(value)}: ${schema.errorMessage}` }];

    const worded = Object.fromEntries(
      Object.entries(schema).filter(([keyword]) => WORDED_KEYWORDS.includes(keyword)),
    );
    if (!validator.accepts(value, worded)) {
      return [mismatch(value, path, whatIsAllowed(worded), "const" in schema || "enum" in schema)];
    }
    const tags = tagsOf(schema);
    if (tags && !validator.accepts(value, tags)) return faultsIn(value, tags, path);

    const referred = schema.$ref ? [validator.definitions(definitionName(schema.$ref)) ?? true] : [];
    const faults = [
      ...[...referred, ...(schema.allOf ?? [])].flatMap((part) => faultsIn(value, part, path)),
      ...[schema.anyOf, schema.oneOf].flatMap((branches) =>
        branches ? unionFaults(value, branches, path) : [],
      ),
      ...childFaults(value, schema, path).take(MAX_FAULTS),
      ...conditionsOn(value, schema).flatMap((condition) => faultsIn(value, condition, path)),
    ];
    return faults.length > 0
      ? faults
      : [{ path, words: rareWords(value, schema) ?? `is invalid: ${innermost}` }];
  }

  /** The message for a failed `not`, `contains` or `propertyNames`. */
  function rareWords(value: unknown, schema: SchemaObject): string | undefined {
    const { not, contains, propertyNames } = schema as Record<string, Schema | undefined>;
    if (not !== undefined && validator.accepts(value, not)) {
      const fields = typeof not === "object" ? not.required : undefined;
      if (fields) return `must not have ${fields.map((key) => JSON.stringify(key)).join(" and ")}.`;
      return `must not be ${whatIsAllowed(not) || "of this form"}${got(value)}.`;
    }
    if (
      contains !== undefined &&
      Array.isArray(value) &&
      !value.some((item) => validator.accepts(item, contains))
    )
      return `must have an item that is ${whatIsAllowed(contains) || "of the required form"}.`;
    const keys = isObject(value) ? Object.keys(value) : [];
    const wrongKey = keys.find((key) => !validator.accepts(key, propertyNames ?? true));
    if (wrongKey === undefined) return undefined;
    return `must have only keys that are ${whatIsAllowed(propertyNames) || "allowed"}${got(wrongKey)}.`;
  }

  /** The schemas that `if`, `dependentRequired` and `dependentSchemas` bring to bear on this value. */
  function conditionsOn(value: unknown, schema: SchemaObject): Schema[] {
    const forPresent = (byField: unknown) =>
      Object.entries(byField ?? {}).flatMap(([key, rule]) =>
        isObject(value) && Object.hasOwn(value, key) ? [rule] : [],
      );
    const test = schema.if as Schema | undefined;
    const branch = test === undefined ? true : schema[validator.accepts(value, test) ? "then" : "else"];
    const needed = forPresent(schema.dependentRequired).map((required) => ({ required }));
    return [branch ?? true, ...needed, ...forPresent(schema.dependentSchemas)];
  }

  function mismatch(value: unknown, path: Path, allowed: string, isWrongChoice = false): Fault {
    return { path, allowed, found: value, isWrongChoice, words: `must be ${allowed}${got(value)}.` };
  }

  /** The faults of the branch that was most likely meant. */
  function unionFaults(value: unknown, branches: Schema[], path: Path): Fault[] {
    const byBranch = branches.map((branch) => faultsIn(value, branch, path));
    if (byBranch.some((faults) => faults.length === 0)) return [];
    const isWhollyWrong = ([first]: Fault[]) =>
      first?.allowed !== undefined && first.path.length === path.length;
    const distance = (faults: Fault[]) =>
      faults.reduce((sum, fault) => sum + (fault.isWrongChoice ? MAX_FAULTS : 1), 0);
    const candidates = byBranch.filter((faults) => !isWhollyWrong(faults));
    const [nearest] = candidates.toSorted((a, b) => distance(a) - distance(b));
    if (!nearest) return [mismatch(value, path, eitherOf(byBranch.map(([first]) => first?.allowed)))];
    return wrongTag(candidates) ?? missingAlternatives(candidates, path) ?? nearest;
  }

  /** If every branch refuses the same field's value, lists the choices of all branches. */
  function wrongTag(byBranch: Fault[][]): Fault[] | undefined {
    const wrong = byBranch.map((faults) => faults.find(({ isWrongChoice }) => isWrongChoice));
    const [first] = wrong;
    if (!first || !wrong.every((fault) => fault && nameOf(fault.path) === nameOf(first.path)))
      return undefined;
    return [mismatch(first.found, first.path, eitherOf(wrong.map((fault) => fault?.allowed)), true)];
  }

  function* childFaults(value: unknown, schema: SchemaObject, path: Path): Generator<Fault> {
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) {
        yield* faultsIn(item, schema.prefixItems?.[index] ?? schema.items ?? true, [...path, index]);
      }
    }
    if (!isObject(value)) return;
    for (const [key, field] of Object.entries(value)) {
      const fieldSchema = own(schema.properties, key);
      const others = schema.patternProperties ? true : (schema.additionalProperties ?? true);
      if (fieldSchema === undefined && others === false)
        yield { path: [...path, key], words: unknownWords(key, schema) };
      else yield* faultsIn(field, fieldSchema ?? others, [...path, key]);
    }
    for (const key of schema.required ?? []) {
      if (!Object.hasOwn(value, key))
        yield { path: [...path, key], words: missingWords(own(schema.properties, key)), isMissing: true };
    }
  }

  const lines = faultsIn(value, schema, []).map(({ path, words }) => `${nameOf(path)} ${words}`);
  return [...new Set(lines)].slice(0, MAX_FAULTS);
}

/** If each branch only lacks required fields, we cannot tell which was meant, so all are listed. */
function missingAlternatives(byBranch: Fault[][], path: Path): Fault[] | undefined {
  const isMissingField = (fault: Fault) => fault.isMissing && fault.path.length === path.length + 1;
  if (!byBranch.flat().every(isMissingField)) return undefined;
  const needs = new Set(
    byBranch.map((faults) => faults.map((fault) => JSON.stringify(fault.path.at(-1))).join(" and ")),
  );
  const isTie = new Set(byBranch.map((faults) => faults.length)).size === 1;
  return needs.size > 1 && isTie ? [{ path, words: `must have ${eitherOf([...needs])}.` }] : undefined;
}

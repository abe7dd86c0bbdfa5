import { isObject, listIn, objectIn } from "../../formats/json/objects.ts";
import { isTrue, type Raw } from "./raw-schemas.ts";

/** What code generators write for a type, where a literal reading would refuse what the API takes. */

const SHAPING = ["$ref", "allOf", "anyOf", "oneOf", "patternProperties", "required", "discriminator", "enum"];
const NAME_LISTS = ["x-enumNames", "x-enum-varnames", "x-enumnames", "x-enum-names", "x-enum-descriptions"];

/** `type: object` and no more, which is how generators write a type that they could not work out. */
const isBareObject = (raw: unknown): raw is Raw =>
  isObject(raw) &&
  raw.type === "object" &&
  !raw.additionalProperties &&
  Object.keys(objectIn(raw.properties)).length === 0 &&
  SHAPING.every((keyword) => raw[keyword] === undefined);

/** `raw` as its author's code has it. */
export function asMeant(raw: Raw): Raw {
  if (raw.format === "int-or-string" || isTrue(raw["x-kubernetes-int-or-string"]))
    return { ...raw, type: ["integer", "string"], format: undefined };
  // Java's and .NET's `Map<String, Object>`.
  if (isBareObject(raw.additionalProperties))
    return { ...raw, additionalProperties: { description: raw.additionalProperties.description } };
  // NestJS's `string | null`.
  const sampled = isBareObject(raw) && typeOfSample(raw.example ?? listIn(raw.examples)[0] ?? raw.default);
  if (sampled) return { ...raw, type: [sampled, "object"] };
  return isOpenEnum(raw) ? { ...raw, enum: undefined } : raw;
}

/** Undefined for an object, also for one that is written as JSON text. */
function typeOfSample(sample: unknown): string | undefined {
  if (Array.isArray(sample)) return "array";
  if (typeof sample === "string") return /^\s*(?:[[{]|$)/.test(sample) ? undefined : "string";
  return typeof sample === "number" || typeof sample === "boolean" ? typeof sample : undefined;
}

const isOpenEnum = (raw: Raw): boolean => isTrue(objectIn(raw["x-ms-enum"]).modelAsString);

/** What `enum` cannot say: the names of its numbers, or the known values of a list that is open. */
export function noteOnChoices(raw: Raw): string | undefined {
  const known = listIn(isOpenEnum(raw) ? raw.enum : raw["x-extensible-enum"]);
  if (known.length > 0) {
    const values = known.map((value) => JSON.stringify(objectIn(value).value ?? value));
    return `Known values: ${values.join(", ")}.`;
  }
  const choices = listIn(raw.enum);
  if (!choices.some((choice) => /^-?\d+$/.test(String(choice)))) return undefined;
  const names = NAME_LISTS.map((keyword) => listIn(raw[keyword])).find((list) => list.length > 0);
  const pairs = names
    ? choices.map((value, index): Raw => ({ value, name: names[index] }))
    : listIn(objectIn(raw["x-ms-enum"]).values).map(objectIn);
  const named = pairs.filter(({ value, name }) => typeof name === "string" && name !== String(value));
  return named.length > 0 ? `${named.map(({ value, name }) => `${value} = ${name}`).join(", ")}.` : undefined;
}

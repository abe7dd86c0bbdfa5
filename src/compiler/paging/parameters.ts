import type { PagingPlan } from "../../catalog/paging.ts";
import { type SchemaObject, typesOf } from "../../formats/json-schema/schema.ts";
import { lettersOf, type ParameterRole, roleOfParameter } from "../../policy/paging-names.ts";
import type { PagingInput } from "./inputs.ts";

const TIME = /\b(?:date|time|timestamp|epoch|seconds|milliseconds|year|iso.?8601|timezone|utc)\b/i;
const TOKEN = /\b(?:token|cursor|opaque)\b/i;
const PAGE_NUMBER = /\bpage (?:number|index)\b|\bnumber of pages\b|\bwhich page\b|\bpages to skip\b/i;
const PAGING = /\bpagina|\bpaging\b|\b(?:next|previous) (?:page|set of)\b/i;

export const isNumeric = (schema: SchemaObject): boolean =>
  typesOf(schema)?.some((type) => type === "integer" || type === "number") === true;

/** By its name, unless its type or description says otherwise. */
export function roleOfInput({ slot, schema }: PagingInput): ParameterRole | undefined {
  const { description = "", format = "" } = schema;
  if (
    typesOf(schema)?.some((type) => ["boolean", "array", "object"].includes(type)) ||
    format.startsWith("date")
  )
    return undefined;
  const role = roleOfParameter(slot);
  const name = lettersOf(slot);
  const isToken = !isNumeric(schema) && TOKEN.test(description);
  if (role === "page" || role === "offset") {
    if (isToken) return "cursor";
    if (role === "offset" && !PAGING.test(description) && TIME.test(description)) return undefined;
    return role === "offset" &&
      PAGE_NUMBER.test(description) &&
      !/\b(?:items?|records?|results?|rows?) to skip/i.test(description)
      ? "page"
      : role;
  }
  if (name === "after" && TIME.test(description) && !isToken) return undefined;
  if (role || TIME.test(description)) return role;
  if (
    /^(?:start|from|index)$/.test(name) &&
    isNumeric(schema) &&
    /\b(?:offset|index|skip|position|first (?:result|record|item))|pagina/i.test(description)
  )
    return "offset";
  return isToken &&
    PAGING.test(description) &&
    !/before|prev/.test(name) &&
    !/^(?:limit|sort|order)/.test(name)
    ? "cursor"
    : undefined;
}

/** Beside a page size, and with no end to make it a range, a number named `start` or `from` is an offset. */
export function bareOffsetIn(inputs: PagingInput[]): PagingInput | undefined {
  if (inputs.some(({ slot }) => /^(?:end|to|until|stop)$/.test(lettersOf(slot)))) return undefined;
  const hasSize = inputs.some((input) => roleOfInput(input) === "size");
  return inputs.find(
    ({ slot, schema }) =>
      /^(?:start|from)$/.test(lettersOf(slot)) &&
      isNumeric(schema) &&
      (hasSize || schema.default === 0) &&
      !TIME.test(schema.description ?? "") &&
      !/\bid\b/i.test(schema.description ?? ""),
  );
}

function wholeNumber(value: unknown): number | undefined {
  return /^\d{1,9}$/.test(String(value)) ? Number(value) : undefined;
}

/** Whether numbers start at 0 or 1, where the document says. */
export function firstOf({ schema }: PagingInput, by: "page" | "offset"): number | undefined {
  const { description = "" } = schema;
  const said =
    /\b(0|1|zero|one)[- ](?:based|indexed)|\b(?:start(?:s|ing)?|begin(?:s|ning)?) (?:at|from|with) (?:page )?(0|1|zero|one)\b|\bfirst page is (0|1)\b/i.exec(
      description,
    );
  const worded = said ? Number(/1|one/i.test(said.slice(1).join(""))) : undefined;
  const fromDefault = wholeNumber(schema.default);
  // A wrong 0 only repeats the first page, which is detected. A wrong 1 would lose a page.
  const first = [fromDefault, worded, schema.minimum === 1 ? 1 : undefined].find(
    (each) => each === 0 || each === 1,
  );
  return by === "offset" && first === 0 ? undefined : first;
}

export function sizeOf({ slot, schema }: PagingInput): NonNullable<PagingPlan["size"]> {
  const { description = "" } = schema;
  const said =
    /\bmax(?:imum)?(?: (?:value|allowed|of|is))*:? `?(\d+)\b(?![,.]\d)|\bbetween 1 and (\d+)\b(?![,.]\d)/i.exec(
      description,
    );
  return {
    slot,
    default: wholeNumber(schema.default) || undefined,
    max: wholeNumber(schema.maximum ?? said?.[1] ?? said?.[2]) || undefined,
  };
}

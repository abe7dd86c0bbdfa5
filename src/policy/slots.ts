import { bodyKeysOf, type Slot } from "../catalog/paging.ts";
import type { RequestPlan } from "../catalog/request.ts";
import type { Value } from "../catalog/value.ts";
import { spells } from "./reserved-names.ts";

/** What fills a slot: the argument at this path, something of the operator's, or nothing. */
type Source = string[] | "fixed" | "free";

function sourceIn(value: Value | undefined, keys: string[]): Source {
  if (!value) return "free";
  if (value.kind === "input") return [...value.path, ...keys];
  const [key, ...deeper] = keys;
  if (value.kind !== "object" || key === undefined) return "fixed";
  const field = value.fields.find(([name]) => name === key);
  return field ? sourceIn(field[1], deeper) : sourceIn(value.rest, keys);
}

export function sourceOf({ query = [], body, reserved }: RequestPlan, slot: Slot): Source {
  const keys = bodyKeysOf(slot);
  if (keys) {
    const isReserved = reserved?.body?.some((name) => spells(keys[0] ?? "", name));
    return isReserved ? "fixed" : sourceIn(body?.value, keys);
  }
  // `page[size]` is a member of the parameter `page`.
  const [outer, ...inner] = slot.split(/[[\]]+/).filter(Boolean);
  const exact = query.find(({ name }) => name === slot);
  const parameter = exact ?? query.find(({ name }) => name === outer);
  if (parameter) return sourceIn(parameter.value, exact ? [] : inner);
  const fixed = query.filter(({ value }) => value.kind !== "input").map(({ name }) => name);
  return [...fixed, ...(reserved?.query ?? [])].some((name) => spells(slot, name)) ? "fixed" : "free";
}

/** Whether paging must leave this slot alone, because it holds a pin or a credential. */
export function isFixed(request: RequestPlan, slot: Slot): boolean {
  const isOnlyHidden = request.paging !== "off" && request.paging?.hidden?.includes(slot);
  return !isOnlyHidden && sourceOf(request, slot) === "fixed";
}

import { isDeepStrictEqual } from "node:util";
import {
  bodyKeysOf,
  bodySlot,
  type PagingPlan,
  type ResponseField,
  type Slot,
} from "../../../catalog/paging.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { PagingSpec } from "../file/paging-format.ts";

const STYLES = { page: "page", offset: "offset", cursor: "cursor", after: "lastId" } as const;

const STYLE_KEYS = Object.keys(STYLES) as (keyof typeof STYLES)[];

/** The keys that name a place in the response. */
export const FIELD_KEYS = ["records", "next", "total", "hasMore"] as const;

const stylesIn = (written: PagingSpec) => STYLE_KEYS.filter((key) => written[key] !== undefined);

/** The key of `paging` that asks for this, if there is one. */
export const styleOf = (by: PagingPlan["by"]) => STYLE_KEYS.find((key) => STYLES[key] === by);

const slotOf = (name: string): Slot =>
  name.startsWith("body.") ? bodySlot(name.split(".").slice(1)) : name.replace(/^query\./, "");

function fieldOf(written: string | string[] | undefined): ResponseField | undefined {
  if (typeof written !== "string") return written;
  return written.startsWith("header.") ? written.slice("header.".length).toLowerCase() : written.split(".");
}

/** A template, a value, or a place that paging cannot change. */
const NOT_A_PARAMETER = /\{\{|^\?|^\d+$|^(?:headers?|cookie|path)\./i;
/** JSONPath, a JSON pointer and the like. Read as keys, these would find nothing, and end a list at its first page. */
const OTHER_NOTATION = /^[./]|\.$|^\$(?:\.|$)|\[|\{\{|^(?:body|[Hh]eaders|Header)\.|@odata\./;

export function checkPaging(written: PagingSpec, node: SourceNode): void {
  const [style, other] = stylesIn(written);
  if (other) node.at(other).error(`Give one of page, offset, cursor and after. ${style} is given too.`);
  if (written.first !== undefined && (style === "cursor" || style === "after"))
    node.at("first").error("first goes with page or offset.");
  if (typeof fieldOf(written.records) === "string")
    node.at("records").error("The records cannot be in a header.");
  for (const key of [...stylesIn(written), "size"] as const) {
    if (NOT_A_PARAMETER.test(written[key] ?? ""))
      node.at(key).error(`${key} takes a query parameter's name, or body.x for a member of the body.`);
  }
  for (const key of FIELD_KEYS) checkField(written[key], node.at(key));
}

function checkField(written: string | string[] | undefined, node: SourceNode): void {
  const field = fieldOf(written);
  if (typeof field === "string" && !/^[\w-]+$/.test(field)) node.error(`"${field}" is not a header's name.`);
  else if (typeof written === "string" && OTHER_NOTATION.test(written))
    node.error(
      `"${written}" is not a place in the response. Write keys with dots between, as in meta.next; header.X-Next; or a list of exact keys, as in ["@odata.nextLink"] or [body, next].`,
    );
}

/** What the `paging` key says, and no more. */
export function writtenPaging(written: PagingSpec): Partial<PagingPlan> {
  const [style] = stylesIn(written);
  const plan: Partial<PagingPlan> = {
    ...(style && { by: STYLES[style], slot: slotOf(written[style] ?? "") }),
    size: written.size ? { slot: slotOf(written.size) } : undefined,
    first: written.first,
    id: written.id,
    records: fieldOf(written.records) as string[] | undefined,
    next: fieldOf(written.next),
    total: fieldOf(written.total),
    hasMore: fieldOf(written.hasMore),
  };
  return Object.fromEntries(Object.entries(plan).filter(([, value]) => value !== undefined));
}

const slotName = (slot?: Slot) => slot && (bodyKeysOf(slot) ? `body${slot.replaceAll("/", ".")}` : slot);

function fieldName(field?: ResponseField): string | string[] | undefined {
  if (typeof field !== "object") return field && `header.${field}`;
  const dotted = field.join(".");
  return isDeepStrictEqual(fieldOf(dotted), field) && !OTHER_NOTATION.test(dotted) ? dotted : field;
}

/** The reverse of `writtenPaging`: a plan as it would be written in a spec. */
export function pagingAsWritten(plan: PagingPlan): PagingSpec {
  const style = styleOf(plan.by);
  return {
    ...(style && { [style]: slotName(plan.slot) }),
    size: slotName(plan.size?.slot),
    first: plan.first,
    id: plan.id,
    records: fieldName(plan.records),
    next: fieldName(plan.next),
    total: fieldName(plan.total),
    hasMore: fieldName(plan.hasMore),
  };
}

/** The written keys win. What was inferred for another parameter does not carry over. */
export function mergePaging(inferred: PagingPlan | undefined, written: Partial<PagingPlan>): PagingPlan {
  const isSame =
    written.slot === undefined || (written.slot === inferred?.slot && written.by === inferred.by);
  const kept = isSame ? inferred : { size: inferred?.size, records: inferred?.records };
  const plan = { by: "unknown" as const, ...kept, ...written };
  return plan.by === "unknown" && written.next ? { ...plan, by: "url" } : plan;
}

import type { PagingPlan, ResponseField } from "../../catalog/paging.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { valueAt } from "../../formats/json/value-at.ts";
import { type FieldRole, isEnvelopeName, roleOfField, roleOfHeader } from "../../policy/paging-names.ts";
import type { Redactor } from "../redaction/redactor.ts";
import { linksOf } from "./link.ts";
import { MAX_MEMBERS } from "./records.ts";

/** What a response says of its list, with no credential in it. */
export interface Signals {
  /** The next page's URL. */
  url?: string;
  /** Its cursor or number. */
  next?: unknown;
  /** A cursor that a last page may have too. */
  cursor?: unknown;
  hasMore?: boolean;
  /** It has a field or links for paging, so the lack of a next page means the end. */
  namesNoNext: boolean;
  total?: number;
  /** A header gives a total, and it is the length of this page. */
  mayCountPage?: boolean;
  pageCount?: number;
  pageNumber?: number;
}

type Found = [role: FieldRole, value: unknown];

const isUrl = (value: unknown): value is string =>
  typeof value === "string" && /^(?:https?:\/\/|[\w./-]*\?[^=]+=)/i.test(value);
const isGiven = (value: unknown): boolean =>
  value !== undefined && value !== null && value !== "" && value !== false && value !== 0 && value !== -1;

export function countIn(value: unknown): number | undefined {
  return /^\d{1,15}$/.test(typeof value === "number" || typeof value === "string" ? String(value) : "")
    ? Number(value)
    : undefined;
}

const flagIn = (value: unknown): boolean | undefined =>
  value === true || value === "true" ? true : value === false || value === "false" ? false : undefined;

/** Looks in the objects around the records, and in those that hold facts about them. */
function* fieldsOf(holder: unknown, toRecords: string[], parent = "", depth = 0): Generator<Found> {
  if (!isRecord(holder) || depth > 5) return;
  const isBill = "currency" in holder || "subtotal" in holder;
  for (const key of Object.keys(holder).slice(0, MAX_MEMBERS)) {
    const value = holder[key];
    const role = roleOfField(key, parent);
    if (Array.isArray(value)) {
      const link =
        isEnvelopeName(key) && value.find((item) => isRecord(item) && (item.rel ?? item.relation) === "next");
      if (link) yield ["next", link.href ?? link.url];
    } else if (isRecord(value) && (key === toRecords[0] || isEnvelopeName(key))) {
      const inner = [...fieldsOf(value, key === toRecords[0] ? toRecords.slice(1) : [], key, depth + 1)];
      yield* role === "next" && inner.length === 0 && Object.values(value).some(isGiven)
        ? [[role, value] as Found]
        : inner;
    } else if (role && !(isBill && role === "total")) yield [role, value];
  }
}

interface PageResponse {
  headers: Headers;
  redactor: Redactor;
  value: unknown;
  recordsPath?: string[];
  count: number;
}

export function signalsOf(
  { headers, redactor, value, recordsPath = [], count }: PageResponse,
  plan?: PagingPlan,
): Signals {
  const links = linksOf(redactor.redact(headers.get("link") ?? ""));
  const header = (name: string) => (headers.has(name) ? redactor.redact(headers.get(name) ?? "") : undefined);
  const planned = (role: FieldRole, field?: ResponseField): Found[] =>
    field && field !== "link"
      ? [[role, typeof field === "string" ? header(field) : valueAt(value, field)]]
      : [];
  const found: Found[] = [
    ...planned("next", plan?.next),
    ...planned("total", plan?.total),
    ...planned("hasMore", plan?.hasMore),
    ...fieldsOf(value, recordsPath),
    ["total", /^(?!bytes).*\/(\d+)$/.exec(headers.get("content-range") ?? "")?.[1]],
  ];
  let mayCountPage = false;
  for (const name of headers.keys()) {
    const role = roleOfHeader(name);
    if (!role) continue;
    const given = header(name);
    found.push([role, given]);
    mayCountPage ||= role === "total" && countIn(given) === count;
  }
  const all = (wanted: FieldRole) =>
    found.flatMap(([role, each]) => (role === wanted && each !== undefined ? [each] : []));
  const first = <Value>(role: FieldRole, read: (each: unknown) => Value | undefined) =>
    all(role)
      .map(read)
      .find((each) => each !== undefined);

  const [nexts, cursors] = [all("next"), all("cursor")];
  const isCursor = (each: unknown) => isGiven(each) && each !== true && !isUrl(each);
  const isLast = first("isLast", flagIn);
  const pageNumber = first("pageNumber", countIn);
  const counted = first("count", countIn);
  return {
    url: links.get("next") || [...nexts, ...cursors].find(isUrl),
    next: nexts.find(isCursor),
    cursor: cursors.find(isCursor),
    hasMore: first("hasMore", flagIn) ?? (isLast === undefined ? first("next", flagIn) : !isLast),
    namesNoNext:
      nexts.length > 0 ||
      (plan?.by === "cursor" && cursors.length > 0) ||
      ["prev", "previous", "first", "last"].some((relation) => links.has(relation)),
    total: first("total", countIn) ?? (counted !== undefined && counted > count ? counted : undefined),
    mayCountPage,
    // Without another sign of paging, `pages` may be data, such as the length of a book.
    pageCount: plan || pageNumber !== undefined ? first("pageCount", countIn) : undefined,
    pageNumber,
  };
}

import type { PagingPlan, ResponseField } from "../../catalog/paging.ts";
import {
  chooseRecords,
  type FieldRole,
  isEnvelopeName,
  lettersOf,
  type ParameterRole,
  roleOfField,
  roleOfHeader,
} from "../../policy/paging-names.ts";
import type { ResponseOutline } from "../openapi/api.ts";
import type { PagingInput } from "./inputs.ts";
import { bareOffsetIn, firstOf, isNumeric, roleOfInput, sizeOf } from "./parameters.ts";

const NO_OUTLINE: ResponseOutline = { lists: [], scalars: [], headers: [] };

const lastWord = (field: ResponseField): string => lettersOf([field].flat().at(-1) ?? "");

/** How a read's pages follow, by its parameters and its response. Undefined where nothing suggests pages. */
export function inferPaging(inputs: PagingInput[], response = NO_OUTLINE): PagingPlan | undefined {
  const roles = new Map(inputs.map((input) => [input, roleOfInput(input)]));
  const taking = (role: ParameterRole) => inputs.find((input) => roles.get(input) === role);
  const records = response.pageable ? [response.pageable.records] : recordsIn(response);
  const fields = (role: FieldRole): ResponseField[] => [
    ...response.scalars.filter(
      (path) =>
        roleOfField(path.at(-1) ?? "", path.at(-2)) === role &&
        path.slice(0, -1).every((key, index) => isEnvelopeName(key) || key === records?.[index]),
    ),
    ...response.headers.filter((name) => roleOfHeader(name) === role),
  ];

  const size = taking("size");
  const common = { size: size && sizeOf(size), records };
  const counter = taking("page") ?? taking("offset") ?? bareOffsetIn(inputs);
  const named = fields("next");
  const link = response.pageable?.nextLink
    ? [response.pageable.nextLink]
    : response.headers.includes("link") && (records || counter)
      ? "link"
      : named.find((field) => /(?:link|ur[il]|href)$/.test(lastWord(field)));

  // `next_token` goes back as `token`, and some cursors come back under their parameter's own name.
  const answers = (input: PagingInput, field: ResponseField) =>
    lastWord(field).replace(/^next/, "") === lettersOf(input.slot);
  const cursor =
    taking("cursor") ??
    (counter ? undefined : inputs.find((input) => named.some((field) => answers(input, field))));
  const cursors = named.filter((field) => field !== link);
  const given =
    cursor &&
    (cursors.find((field) => answers(cursor, field)) ??
      cursors[0] ??
      (fields("cursor").length > 0
        ? undefined
        : response.scalars.find(
            (path) => path.length === 1 && answers(cursor, path) && !isNumeric(cursor.schema),
          )));
  const lastId = taking("lastId");
  const backwards = taking("backwards")?.slot;

  if (cursor && (given || (!counter && !lastId)))
    return {
      by: "cursor",
      slot: cursor.slot,
      next: given ?? link,
      backwards: given ? undefined : backwards,
      ...common,
    };
  if (counter) {
    const by = roles.get(counter) === "page" ? "page" : "offset";
    return { by, slot: counter.slot, first: firstOf(counter, by), next: link, ...common };
  }
  if (lastId) return { by: "lastId", slot: lastId.slot, next: link, backwards, ...common };
  const next = link ?? named[0];
  if (next && records) return { by: link || lastWord(next) === "next" ? "url" : "unknown", next, ...common };
  const isSingleResource = !records && response.scalars.length > 0;
  return size && !isSingleResource ? { by: "unknown", ...common } : undefined;
}

function recordsIn({ lists, scalars }: ResponseOutline): string[] | undefined {
  const isSingleResource = scalars.some((path) => ["id", "data.id"].includes(path.join(".")));
  return isSingleResource ? undefined : chooseRecords(lists);
}

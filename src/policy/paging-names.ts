/** The names that APIs use for paging. The compiler looks for them in documents, and the Worker in responses. */

export const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "");

function matcher<Role extends string>(patterns: Record<Role, string>): (name: string) => Role | undefined {
  const compiled = Object.entries<string>(patterns).map(
    ([role, pattern]) => [role as Role, new RegExp(`^(?:${pattern})$`)] as const,
  );
  return (name) => compiled.find(([, pattern]) => pattern.test(name))?.[0];
}

const requestRole = matcher({
  page: "(?:current|start)?page(?:number|num|no|nr|index|idx)?",
  offset: "(?:result|page)?offset|skip(?:count)?|start(?:at|index|row|position|record)|firstresult",
  lastId: "start(?:ing)?after(?:id)?|afterid|lastid",
  cursor:
    "(?:next|start|after)?(?:page)?(?:cursor|marker)(?:mark|id)?|(?:next|(?:next)?page|pagination|paging|skip|continue|(?:next)?continuation|start)(?:token|key)|next(?:page)?|after|continue|continuation|scroll(?:id|token)|bookmark|pageinfo|exclusivestart\\w+",
  size: "(?:page)?(?:size|limit|len|length)|(?:items|results|records|count)?perpage|(?:max|num)(?:results?|items|records|rows|count|pagesize|entries|keys)|max|count|top|take|rows|first",
  backwards: "endingbefore|beforeid|before",
});

export type ParameterRole = NonNullable<ReturnType<typeof requestRole>>;

/** `page[size]`, `paging.offset` and `/pagination/page` are read by their last word. */
export function roleOfParameter(name: string): ParameterRole | undefined {
  const inner = /^\/?(?:pag(?:e|ing|ination)|options|params|variables)[[./](.+)/i.exec(name)?.[1];
  return requestRole(lettersOf(name)) ?? (inner === undefined ? undefined : requestRole(lettersOf(inner)));
}

/** Whether a parameter counts pages or records. */
export const isCounter = (name: string): boolean => ["page", "offset"].includes(roleOfParameter(name) ?? "");

/** Whether a parameter says where in a list to start. */
export const isPosition = (name: string): boolean =>
  ["page", "offset", "cursor", "lastId"].includes(roleOfParameter(name) ?? "");

const responseRole = matcher({
  next: "(?:odata)?next(?:page|results?|records)?(?:url|uri|link|href|path|(?:continuation|paging)?token|cursor(?:mark)?|marker|key|offset|start|number|after)?|(?:ms)?continuation(?:token)?|continue|paginationtoken|skiptoken|lastevaluated\\w+",
  // These may be given on the last page too, or only echo the request.
  cursor: "(?:end|after)?cursor|after(?:url)?|marker|scroll(?:id|token)|bookmark|pagetoken|lastid",
  hasMore:
    "(?:has|is)?more(?:results|items|pages|records|data|elements)?(?:available|incollection)?|hasnext(?:page)?|istruncated",
  isLast: "islast(?:page)?|last|endofstream",
  total:
    "(?:wp)?total(?:count|results?|items?|records?|elements|entries|size|hits|rows)?(?:count)?|odatacount|numfound|nbhits",
  // As often the length of this page as of the list.
  count: "(?:item|record|result)?s?count",
  pageCount: "(?:wp)?totalpages?(?:count)?|pagecount|(?:num|nb|numberof)?pages",
  pageNumber: "(?:current)?page(?:number|num|no|index)?",
});

export type FieldRole = NonNullable<ReturnType<typeof responseRole>>;

/** Members that hold facts about a list. Any other object beside the records is data. */
const ENVELOPE =
  /^(?:(?:response|result|list|search)?(?:meta(?:data)?|info)|pag(?:e|es|er|ing|ination)(?:info|data|meta(?:data)?)?|links?|cursors?|next(?:page)?|additionaldata|summary)$/;

export const isEnvelopeName = (key: string): boolean => ENVELOPE.test(lettersOf(key));

/** The role of the scalar `key`, in an object that is itself named `parent`. */
export function roleOfField(key: string, parent = ""): FieldRole | undefined {
  const name = lettersOf(key);
  const isInNext = /^next(?:page)?$/.test(lettersOf(parent));
  if (isInNext)
    return /^(?:href|ur[il]|link|after|cursor|token|offset|startingafter)$/.test(name) ? "next" : undefined;
  return responseRole(name);
}

export const roleOfHeader = (name: string): FieldRole | undefined =>
  responseRole(
    lettersOf(
      name.replace(/^.*-(?=next-(?:page|cursor|token))|^x-(?:pagination-|paging-)?|^pagination-/i, ""),
    ),
  );

const RECORDS =
  /^(?:data|items|results?|values?|records|entries|content|elements|hits|edges|nodes|list|rows|resources|objects|docs)$/;
const BESIDE_RECORDS =
  /^(?:links?|errors?|warnings?|includes?d?|facets|aggregations|sort|schemas|unreachable|columns|filters)$/;

/** Which of a response's lists holds its records, if one stands out. */
export function chooseRecords(lists: string[][]): string[] | undefined {
  const possible = lists.filter((path) => !path.some((key) => BESIDE_RECORDS.test(lettersOf(key))));
  const depth = Math.min(...possible.map((path) => path.length));
  const named = possible.filter((path) => RECORDS.test(lettersOf(path.at(-1) ?? "")));
  const nearest = (paths: string[][]) => paths.filter((path) => path.length === depth);
  const candidates = [nearest(named), named.filter(([key = ""]) => RECORDS.test(key)), nearest(possible)];
  return (
    candidates.find((paths) => paths.length === 1)?.[0] ??
    (lists.length === 1 && lists[0]?.[0] !== "errors" ? lists[0] : undefined)
  );
}

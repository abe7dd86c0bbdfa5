import { isRecord } from "../../formats/json/exact.ts";
import type { Call } from "../core/call.ts";
import type { Paging, ToolValue } from "../core/tool-result.ts";
import { REDACTED } from "../redaction/redactor.ts";
import { linksOf } from "./link.ts";
import { readToken, writeToken } from "./token.ts";

const isOpen = ({ tool: { request } }: Call, name: string): boolean =>
  !request?.reserved?.query?.includes(name) &&
  !request?.query?.some((parameter) => parameter.name === name && parameter.value.kind !== "input");

/** Turns the request's URL into that of the page that was asked for. */
export async function turnToPage(call: Call, url: URL): Promise<void> {
  if (!call.page) return;
  for (const [name, value] of Object.entries((await readToken(call, call.page)).changes))
    if (isOpen(call, name)) url.searchParams.set(name, String(value));
}

export async function pagingOf(call: Call, url: URL, link: string, { value }: ToolValue): Promise<Paging> {
  const key = isRecord(value) ? Object.keys(value).find((name) => Array.isArray(value[name])) : undefined;
  const recordsPath = Array.isArray(value) ? [] : key === undefined ? undefined : [key];
  const target = linksOf(link).get("next");
  if (!target) return { recordsPath };
  const query = [...(URL.parse(target, url.href)?.searchParams ?? [])];
  const changes = query.filter(([name, text]) => isOpen(call, name) && !text.includes(REDACTED));
  if (changes.every(([name, text]) => url.searchParams.get(name) === text))
    return { recordsPath, isUncertain: true };
  const next = await writeToken(call, {
    changes: Object.fromEntries(changes),
    pages: 0,
    seen: 0,
    marks: [0, 0, 0],
  });
  return { recordsPath, next };
}

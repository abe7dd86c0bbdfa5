import { isNumeric } from "../../../formats/json/decimal.ts";

/** Credentials under a plural name, which come in lists. */

/** In text, other digits may be a password or a PIN. */
const COUNT_OF_TOKENS = /tokens \d{1,12}$/i;
const ITEM = String.raw`["']?[^&;,\s"'<>]{1,4096}["']?`;
/** `[a, b]`, YAML's `- a` lines, or `a, b`, which ends where the next `name: value` begins. */
const LIST = new RegExp(
  String.raw`\[[^\]]{0,65536}|(?:- ${ITEM}\s*)+|${ITEM}(?:, ?(?![\w.-]{1,64}["']?(?::|=[^=,\s]))${ITEM})+`,
  "y",
);
const NAME = /([\w.-]{1,64})["']? ?[:=]\s*/g;

/** Whether `test` takes the name or its singular. `api_keys` holds credentials, but `max_tokens` only counts. */
export function isNamed(test: (name: string) => boolean, name: string, value?: unknown): boolean {
  const isCount = isNumeric(value) || (typeof value === "string" && COUNT_OF_TOKENS.test(`${name} ${value}`));
  return test(name) || (!isCount && test(name.replace(/s$/i, "")));
}

/** The items of each list in `text` whose name `test` takes. */
export function listedIn(text: string, test: (name: string) => boolean): string[] {
  return Array.from(text.matchAll(NAME)).flatMap(({ 0: lead, 1: name = "", index }) => {
    if (!isNamed(test, name)) return [];
    LIST.lastIndex = index + lead.length;
    const items = LIST.exec(text)?.[0].split(/[\s,"'[\]]+/) ?? [];
    return items.filter((item) => isNamed(test, name, item));
  });
}

import type { Serialization } from "../../catalog/request.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { ToolError } from "../core/tool-error.ts";

/** OpenAPI's parameter styles, which follow RFC 6570. */

export type Pair = [name: string, value: string];
export type Encode = (text: string) => string;

export const verbatim: Encode = (text) => text;

/** Leaves only RFC 3986's unreserved characters. */
export function percentEncode(text: string): string {
  if (!text.isWellFormed())
    throw new ToolError("invalid", "An argument holds half of a Unicode surrogate pair.");
  return encodeURIComponent(text).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/** `allowReserved`, except for `#&+=[]`: those would end the value or change it. */
export const encodeUnlessReserved: Encode = (text) =>
  text.replace(/%(?![0-9a-f]{2})|[^%:/?@!$'()*,;]+/gi, percentEncode);

/** No style says how to nest, so what is nested goes as JSON. */
export const scalarText = (value: unknown): string =>
  typeof value === "string" ? value : JSON.stringify(value);

const isPresent = (value: unknown): boolean => value !== undefined && value !== null;

const fieldsOf = (value: Record<string, unknown>) =>
  Object.entries(value).filter(([, field]) => isPresent(field));

/** The texts of a scalar, of a list's items, or of an object's keys and values in turn. */
function textsOf(value: unknown): string[] {
  const items = isRecord(value)
    ? fieldsOf(value).flatMap(([key, field]) => [key, scalarText(field)])
    : [value].flat();
  return items.filter(isPresent).map(scalarText);
}

const DELIMITERS: Partial<Record<Serialization["style"], string>> = {
  spaceDelimited: " ",
  pipeDelimited: "|",
  tabDelimited: "\t",
};

function joined(name: string, value: unknown, { style }: Serialization, encode: Encode): string {
  const texts = textsOf(value);
  const delimiter = DELIMITERS[style];
  if (delimiter === undefined) return texts.map(encode).join(",");
  // These delimiters are encoded like the items, so the API could not tell one inside an item from one between.
  if (typeof value === "object" && texts.some((text) => text.includes(delimiter))) {
    throw new ToolError(
      "invalid",
      `An item of ${name} holds ${JSON.stringify(delimiter)}, which separates its items.`,
    );
  }
  return encode(texts.join(delimiter));
}

function withInnerListsJoined(name: string, value: unknown, { innerLists }: Serialization): unknown {
  if (!innerLists || !Array.isArray(value)) return value;
  return value.map((item) =>
    joined(name, withInnerListsJoined(name, item, innerLists), innerLists, verbatim),
  );
}

function deepPairs(name: string, value: unknown, encode: Encode): Pair[] {
  if (Array.isArray(value)) {
    const isFlat = !value.some((item) => isRecord(item) || Array.isArray(item));
    return value.flatMap((item, index) => deepPairs(`${name}[${isFlat ? "" : index}]`, item, encode));
  }
  if (!isRecord(value)) return isPresent(value) ? [[name, encode(scalarText(value))]] : [];
  return fieldsOf(value).flatMap(([key, field]) => {
    if (/[[\]]/.test(key))
      throw new ToolError("invalid", `A key inside ${name} holds a square bracket. Nest an object instead.`);
    return deepPairs(`${name}[${key}]`, field, encode);
  });
}

/** For a query, a form or cookies. Values come back encoded, and names as they are. */
export function namedPairs(name: string, given: unknown, how: Serialization, encode: Encode): Pair[] {
  const value = withInnerListsJoined(name, given, how);
  if (!isPresent(value)) return [];
  if (how.style === "json") return [[name, encode(JSON.stringify(value))]];
  if (how.style === "deepObject") return deepPairs(name, value, encode);
  if (!how.explode) return textsOf(value).length === 0 ? [] : [[name, joined(name, value, how, encode)]];
  const fields = isRecord(value) && !how.keepsName ? fieldsOf(value) : [[name, value] as const];
  return fields.flatMap(([key, field]) =>
    [field]
      .flat()
      .filter(isPresent)
      .map((item): Pair => [key, encode(scalarText(item))]),
  );
}

/** For a path or a header. Undefined where there is nothing to send. */
export function inlineText(
  name: string,
  value: unknown,
  how: Serialization,
  encode: Encode,
): string | undefined {
  if (how.style === "json") return isPresent(value) ? encode(JSON.stringify(value)) : undefined;
  if (how.style === "simple" && isPresent(value) && typeof value !== "object")
    return encode(scalarText(value));
  if (textsOf(value).length === 0) return undefined;
  if (how.style === "matrix") {
    return namedPairs(name, value, how, encode)
      .map(([key, text]) => `;${encode(key)}${text && `=${text}`}`)
      .join("");
  }
  const prefix = how.style === "label" ? "." : "";
  if (!how.explode) return prefix + joined(name, withInnerListsJoined(name, value, how), how, encode);
  const pairs = namedPairs(name, value, how, encode);
  return (
    prefix +
    pairs.map(([key, text]) => (isRecord(value) ? `${encode(key)}=${text}` : text)).join(prefix || ",")
  );
}

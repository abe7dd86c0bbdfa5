import { isDeepStrictEqual } from "node:util";
import { isObject } from "../../../src/formats/json/objects.ts";
import type { Call } from "./calls.ts";
import { nodeOf, type Node } from "./document.ts";
import type { Wire } from "./wire.ts";

/** A parameter with its Parameter Object, or a form's field with its Encoding Object. */
interface Given {
  name: string;
  value: unknown;
  declared: Node;
  location: unknown;
}

interface Rule {
  reason: string;
  applies(given: Given): boolean;
  /** The pairs that Postern must send. */
  pairs(given: Given): string[][];
}

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
const isNested = (value: unknown): boolean => typeof value === "object" && value !== null;
const eachItem = (name: string, value: unknown): string[][] =>
  [value].flat().flatMap((item) => (item === null ? [] : [[name, textOf(item)]]));

function bracketed(name: string, value: unknown): string[][] {
  if (!isNested(value)) return eachItem(name, value);
  const isFlatList = Array.isArray(value) && !value.some(isNested);
  return Object.entries(value as object).flatMap(([key, item]) =>
    bracketed(`${name}[${isFlatList ? "" : key}]`, item),
  );
}

const isJson = ({ content, contentType }: Node): boolean =>
  /json/.test(String(contentType ?? Object.keys(nodeOf(content))));

/** Where `swagger-client` departs from the specification, or the specification is silent. */
const RULES: Rule[] = [
  {
    reason: "a string with a JSON content type is JSON, so it is quoted (Encoding Object)",
    applies: ({ value, declared }) => typeof value === "string" && isJson(declared),
    pairs: ({ name, value }) => [[name, JSON.stringify(value)]],
  },
  {
    reason: "a form's list is a field for each item, not one joined field (Encoding Object)",
    applies: ({ value, declared, location }) =>
      location === "body" && Array.isArray(value) && (declared.style ?? declared.explode) === undefined,
    pairs: ({ name, value }) => eachItem(name, value),
  },
  {
    reason: "deepObject is undefined for lists and nesting, so Postern goes on with brackets",
    applies: ({ value, declared }) =>
      declared.style === "deepObject" &&
      (Array.isArray(value) || Object.values(nodeOf(value)).some(isNested)),
    pairs: ({ name, value }) => bracketed(name, value),
  },
  {
    reason: "form is undefined for nesting, so Postern repeats a list's name and writes an object as JSON",
    applies: ({ value, declared, location }) =>
      location === "query" &&
      !declared.content &&
      declared.explode !== false &&
      isNested(value) &&
      Object.values(value as object).some(isNested),
    pairs: ({ name, value }) =>
      isObject(value)
        ? Object.entries(value).flatMap(([key, field]) => eachItem(key, field))
        : eachItem(name, value),
  },
];

function givenIn({ parameters, body }: Call, location: string): Given[] {
  if (location === "body") {
    const encoding = nodeOf(body?.media.encoding);
    return Object.entries(nodeOf(body?.value)).map(([name, value]) => ({
      name,
      value,
      declared: nodeOf(encoding[name]),
      location,
    }));
  }
  return parameters
    .filter(({ declared }) => declared.in === location)
    .map(({ declared, value }) => ({ name: String(declared.name), value, declared, location }));
}

/** Pairs differ for a reason only if ours are exactly what a rule asks, and all the others agree. */
function settlePairs(givens: Given[], ours: string[][], theirs: string[][]): string | undefined {
  let reason: string | undefined;
  const setAside = new Set<string | undefined>();
  const named = (pairs: string[][], name: string | undefined) => pairs.filter(([key]) => key === name);
  for (const given of givens) {
    const rule = RULES.find((each) => each.applies(given));
    const wanted = rule?.pairs(given) ?? [];
    const isMet = (pairs: string[][]) =>
      wanted.every(([name]) => isDeepStrictEqual(named(pairs, name), named(wanted, name)));
    if (!rule || !isMet(ours)) continue;
    if (wanted.length === 0 || !isMet(theirs)) reason ??= rule.reason;
    const keys = Object.keys(nodeOf(given.value));
    for (const name of [given.name, ...keys.map((key) => `${given.name}[${key}]`)]) setAside.add(name);
    for (const [name] of wanted) setAside.add(name);
  }
  const rest = (pairs: string[][]) => pairs.filter(([name]) => !setAside.has(name));
  return isDeepStrictEqual(rest(ours), rest(theirs)) ? reason : undefined;
}

function settlePath(givens: Given[], ours: string[], theirs: string[]): string | undefined {
  const spansSegments = ({ declared }: Given) =>
    declared["x-ms-skip-url-encoding"] ?? declared["x-multi-segment"];
  if (givens.some(spansSegments) && ours.join("/") === theirs.join("/")) {
    return "the document marks a path parameter as holding slashes";
  }
  const [quoting] = RULES;
  const quoted = givens.filter((given) => quoting?.applies(given)).map(({ value }) => value);
  const wanted = theirs.map((segment) => (quoted.includes(segment) ? JSON.stringify(segment) : segment));
  return isDeepStrictEqual(ours, wanted) ? quoting?.reason : undefined;
}

/** Why Postern is right to differ in this part of the request; undefined if nothing says so. */
export function settle(call: Call, part: keyof Wire, ours: Wire, theirs: Wire): string | undefined {
  const givens = givenIn(call, part);
  if (part === "path") return settlePath(givens, ours.path, theirs.path);
  const isPairs = part === "query" || (part === "body" && /form/.test(ours.mediaType ?? ""));
  const [sent, built] = [ours[part], theirs[part]];
  return isPairs && Array.isArray(sent) && Array.isArray(built)
    ? settlePairs(givens, sent, built)
    : undefined;
}

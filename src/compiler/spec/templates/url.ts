import type { Parameter, RequestPlan } from "../../../catalog/request.ts";
import type { Template } from "../../../catalog/value.ts";
import type { SourceNode } from "../../source/source-node.ts";
import { writtenAt } from "./written-at.ts";
import { forbid, parseTemplate, valueOfTemplate } from "./template.ts";

/** Splits at the first `separator` in the literal text. What follows is undefined if there is none. */
function splitOnce(template: Template, separator: RegExp): [before: Template, after?: Template] {
  for (const [index, part] of template.entries()) {
    const match = typeof part === "string" && separator.exec(part);
    if (!match) continue;
    const before = [...template.slice(0, index), match.input.slice(0, match.index)];
    const after = [match.input.slice(match.index + match[0].length), ...template.slice(index + 1)];
    return [before.filter(Boolean), after.filter(Boolean)];
  }
  return [template];
}

/** Where the host ends and the path begins: a slash that is not one of the scheme's two. */
const PATH_START = /(?<!:|:\/)(?=\/)/;

/** A URL's scheme, host and port, or undefined where a reference decides them. */
export function fixedOrigin(url: Template): URL | undefined {
  const [[origin, ...more]] = splitOnce(url, PATH_START);
  return typeof origin === "string" && more.length === 0 ? (URL.parse(origin) ?? undefined) : undefined;
}

export function isPlainAddress(text: string): boolean {
  const url = URL.parse(text);
  return Boolean(
    url &&
    /^https?:\/\/[^/]/i.test(text) &&
    !url.username &&
    !url.password &&
    !/[{}\\]|\s/.test(url.host) &&
    !/[?#\\{}]/.test(text),
  );
}

function checkOrigin(origin: Template, node: SourceNode): void {
  forbid(origin, ["input", "secret"], "in a URL's scheme, host or port");
  const [first = ""] = origin;
  const isSound =
    typeof first === "object" || (origin.length > 1 ? /^https?:\/\//i.test(first) : isPlainAddress(first));
  if (!isSound)
    node.error(`"${node.text}" is not an absolute URL. Write it as https://host/path, with no user name.`);
}

/** `baseUrl` or `tokenUrl`, which may not use arguments or secrets. */
export function addressAt(node: SourceNode): Template {
  const url = parseTemplate(node.text, node);
  forbid(url, ["input", "secret"], `in ${String(node.path.at(-1))}`);
  checkOrigin(splitOnce(url, PATH_START)[0], node);
  return writtenAt(node, url);
}

export function baseUrlAt(node: SourceNode): Template {
  const url = addressAt(node);
  if (splitOnce(url, /[?#]/)[1])
    node.error(`baseUrl must not hold "?" or "#". Put query parameters under api.query.`);
  const last = url.pop() ?? "";
  const trimmed = typeof last === "string" ? last.replace(/\/+$/, "") : last;
  if (trimmed) url.push(trimmed);
  return url;
}

/** A hand-written tool's `http.url`, taken apart so that each value is put in its place as data. */
export function urlAt(node: SourceNode): Pick<RequestPlan, "baseUrl" | "path"> & { query: Parameter[] } {
  const [withoutFragment] = splitOnce(parseTemplate(node.text.trim(), node), /#/);
  const [address, query] = splitOnce(withoutFragment, /\?/);
  const [baseUrl, path = []] = splitOnce(address, PATH_START);
  checkOrigin(baseUrl, node);
  if (path.some((part) => typeof part === "string" && /\/\.\.?\/|\\/.test(part))) {
    node.error(`The URL's path must not hold a backslash, "/./" or "/../".`);
  }
  return {
    baseUrl: writtenAt(node, baseUrl),
    path: path.map((part) => {
      if (typeof part === "string") return part;
      const name = part.kind === "input" ? part.path.join(".") : "A variable";
      return { name, style: "simple", explode: false, value: { kind: "text", parts: [part] } };
    }),
    query: queryParameters(query, node),
  };
}

function queryParameters(query: Template | undefined, node: SourceNode): Parameter[] {
  const decoded = (parts: Template) =>
    parts.map((part) =>
      typeof part === "string" ? (new URLSearchParams(`x=${part}`).get("x") ?? "") : part,
    );
  const parameters: Parameter[] = [];
  for (let rest = query, pair: Template; rest?.length;) {
    [pair, rest] = splitOnce(rest, /&/);
    const [key, value] = splitOnce(pair, /=/);
    const [name = ""] = decoded(key);
    if (typeof name !== "string" || key.length > 1)
      node.error("A query parameter's name must not hold a template. Only its value may.");
    else if (value)
      parameters.push({ name, style: "form", explode: true, value: valueOfTemplate(decoded(value)) });
    else parameters.push({ name: "", style: "form", explode: true, value: { kind: "literal", value: name } });
  }
  return parameters;
}

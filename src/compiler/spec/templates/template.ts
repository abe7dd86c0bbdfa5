import { excerpt } from "../../../formats/json/path.ts";
import { isObject, type Json } from "../../../formats/json/objects.ts";
import type { Reference, Template, Value } from "../../../catalog/value.ts";
import type { SourceNode } from "../../source/source-node.ts";
import { nodeOf, writtenAt } from "./written-at.ts";

const TOKEN = /\\\{\{|\{\{([^{}]*)\}\}|\{\{/g;

/** These can carry the caller's Postern credential, which must never reach the API. */
const OWN_HEADERS = ["authorization", "x-api-key", "cookie", "cf-access-jwt-assertion"];

function parseReference(written: string, node: SourceNode): Reference | undefined {
  const [source, ...path] = written.trim().split(".");
  const [first = "", second = ""] = path;
  const form = path.every((step) => /^\S+$/.test(step)) ? `${source}/${path.length}` : "";
  if (form.startsWith("input/") && path.length > 0) return { kind: "input", path };
  if (form === "secrets/1") return { kind: "secret", name: first };
  if (form === "env/1") return { kind: "env", name: first };
  if (form === "caller/1" && first === "name") return { kind: "callerName" };
  if (form === "caller/2" && first === "vars") return { kind: "callerVar", name: second };
  if (form === "request/2" && first === "headers" && /^[\w-]+$/.test(second)) {
    if (!OWN_HEADERS.includes(second.toLowerCase()))
      return { kind: "requestHeader", name: second.toLowerCase() };
    return node.error(
      `The ${second} header can carry the caller's key, so it is never sent upstream. Have callers use another, such as x-upstream-token.`,
    );
  }
  return node.error(
    `{{${excerpt(written)}}} is not a reference. Use input.<name>, secrets.<NAME>, env.<NAME>, caller.name, caller.vars.<name> or request.headers.<name>; or write \\{{ for the braces themselves.`,
  );
}

export function parseTemplate(text: string, node: SourceNode): Template {
  const parts: Template = [];
  let literal = "";
  let end = 0;
  for (const { 0: token, 1: written, index } of text.matchAll(TOKEN)) {
    literal += text.slice(end, index);
    end = index + token.length;
    if (token === "{{")
      node.error(`A "{{" is not closed. Close it with "}}", or write \\{{ for the braces themselves.`);
    if (written === undefined) literal += "{{";
    const reference = written === undefined ? undefined : parseReference(written, node);
    if (!reference) continue;
    parts.push(literal, writtenAt(node, reference));
    literal = "";
  }
  return [...parts, literal + text.slice(end)].filter((part) => part !== "");
}

/** The scalar at `node`, as text in its written spelling. */
export const textAt = (node: SourceNode): Value => ({ kind: "text", parts: parseTemplate(node.text, node) });

export function valueOfTemplate(parts: Template): Value {
  const [first = ""] = parts;
  if (parts.length > 1) return { kind: "text", parts };
  return typeof first === "string" ? { kind: "literal", value: first } : first;
}

/** Whatever is at `node`, with templates in its strings. `asText` keeps numbers as they were written. */
export function templatedAt(node: SourceNode, asText = false): Value {
  const { value } = node;
  if (Array.isArray(value))
    return { kind: "array", items: value.map((_, index) => templatedAt(node.at(index), asText)) };
  if (isObject(value)) {
    return {
      kind: "object",
      fields: Object.keys(value).map((key) => [fixedKey(key, node), templatedAt(node.at(key), asText)]),
    };
  }
  if (typeof value === "string" && node.source.isBareNumber(node.path)) {
    return { kind: "digits", digits: value };
  }
  const isText = typeof value === "string" || (asText && typeof value === "number");
  return isText ? valueOfTemplate(parseTemplate(node.text, node)) : { kind: "literal", value: value as Json };
}

export function fixedKey(key: string, parent: SourceNode): string {
  if (key.includes("{{")) parent.at(key).error(`The key "${key}" holds a template. Only values may.`);
  return key;
}

const WRITTEN: Record<Reference["kind"], string> = {
  input: "input",
  secret: "secrets",
  env: "env",
  callerName: "caller",
  callerVar: "caller",
  requestHeader: "request",
};

/** Reports references of these kinds. `where` completes "... cannot be used". */
export function forbid(references: (string | Reference)[], kinds: Reference["kind"][], where: string): void {
  for (const reference of references) {
    if (typeof reference === "string" || !kinds.includes(reference.kind)) continue;
    nodeOf(reference)?.error(`{{${WRITTEN[reference.kind]}.…}} cannot be used ${where}.`);
  }
}

/** Text that the caller is shown. */
export function messageAt(node: SourceNode): Template {
  const parts = parseTemplate(node.text, node);
  forbid(parts, ["secret", "requestHeader"], "in a message, which the caller is shown");
  return parts;
}

import { isHeaderName, isTransportHeader } from "../../../formats/http/headers.ts";
import type { Parameter } from "../../../catalog/request.ts";
import type { SourceNode } from "../../source/source-node.ts";
import { fixedKey, textAt, templatedAt } from "./template.ts";

/** The `headers` and `query` maps of a spec file. */

export function checkHeaderName(name: string, node: SourceNode): void {
  if (!isHeaderName(name)) node.error(`"${name}" is not a legal header name.`);
  else if (isTransportHeader(name)) node.error(`The ${name} header is set by the transport, not by a spec.`);
}

export function headersAt(node: SourceNode): Parameter[] {
  return Object.keys(node.value ?? {}).map((name) => {
    const value = node.at(name);
    checkHeaderName(name, value);
    if (/[\r\n]/.test(value.text)) value.error(`The ${name} header must not hold a line break.`);
    return { name, style: "simple", explode: false, value: textAt(value) };
  });
}

export function queryAt(node: SourceNode): Parameter[] {
  return Object.keys(node.value ?? {}).map((name) => ({
    name: fixedKey(name, node),
    style: "form",
    explode: true,
    value: templatedAt(node.at(name), true),
  }));
}

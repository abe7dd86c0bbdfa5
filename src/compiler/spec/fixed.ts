import type { Parameter } from "../../catalog/request.ts";
import { isHeaderName } from "../openapi/parameter.ts";
import type { Site } from "../site.ts";
import { fixedKey, textAt, templatedAt } from "./template.ts";

/** The `headers` and `query` maps of a spec file. */

const TRANSPORT_HEADERS = [
  "host",
  "content-length",
  "transfer-encoding",
  "connection",
  "upgrade",
  "te",
  "expect",
];

export function checkHeaderName(name: string, site: Site): void {
  if (!isHeaderName(name)) site.error(`"${name}" is not a legal header name.`);
  else if (TRANSPORT_HEADERS.includes(name.toLowerCase()))
    site.error(`The ${name} header is set by the transport, not by a spec.`);
}

export function headersAt(site: Site): Parameter[] {
  return Object.keys(site.value ?? {}).map((name) => {
    const value = site.at(name);
    checkHeaderName(name, value);
    if (/[\r\n]/.test(value.text)) value.error(`The ${name} header must not hold a line break.`);
    return { name, style: "simple", explode: false, value: textAt(value) };
  });
}

export function queryAt(site: Site): Parameter[] {
  return Object.keys(site.value ?? {}).map((name) => ({
    name: fixedKey(name, site),
    style: "form",
    explode: true,
    value: templatedAt(site.at(name), true),
  }));
}

import { isUtf8 } from "node:buffer";
import { type ScalarTag, stringify } from "yaml";
import type { WrittenFile } from "../../../compiler/tests/format.ts";
import { essenceOf } from "../../../formats/http/media-type.ts";
import { isExactNumber } from "../../../formats/json/exact.ts";
import type { CapturedRequest } from "../../workerd/capture.ts";
import { jsonIn } from "./match.ts";
import type { Exchange } from "./real-call.ts";
import type { Outcome } from "./run.ts";
import type { Scrubber } from "./scrubber.ts";

/** The parts of a test file, made from what a call did. */

type Written = WrittenFile["tests"][number];

/** Response headers that no tool reads. */
const NOISE =
  /^(?:set-cookie|date|server|via|vary|age|expires|pragma|keep-alive|cache-control|alt-svc|nel|report-to|reporting-endpoints|server-timing|referrer-policy|strict-transport-security|x-powered-by|x-frame-options|x-xss-protection|x-content-type-options|(?:access-control|content-security|cross-origin|cf)-.*)$/;
/** Request headers that the Worker sends whatever the spec says. */
const ROUTINE = /^(?:user-agent|accept|cache-control|pragma)$/;

const unlessEmpty = <T extends object>(value: T): T | undefined =>
  Object.keys(value).length > 0 ? value : undefined;

export const scrubbedHeaders = (headers: Record<string, string>, scrubber: Scrubber) =>
  unlessEmpty(scrubber.json(headers) as Record<string, string>);

export function responseOf(
  { status, headers, body }: Exchange,
  scrubber: Scrubber,
): NonNullable<Written["responses"]>[number] {
  const kept = Object.fromEntries(Object.entries(headers).filter(([name]) => !NOISE.test(name)));
  const json =
    essenceOf(headers["content-type"] ?? "").endsWith("json") && isUtf8(body)
      ? jsonIn(body.toString())
      : undefined;
  const head = { status, headers: scrubbedHeaders(kept, scrubber) };
  if (body.length === 0) return head;
  if (json !== undefined) return { ...head, json: scrubber.json(json) };
  if (isUtf8(body)) return { ...head, text: scrubber.text(body.toString()) };
  return {
    ...head,
    base64: Buffer.from(scrubber.text(body.toString("latin1")), "latin1").toString("base64"),
  };
}

function contentOf(text: string): { json: unknown } | { text: string } {
  const json = jsonIn(text);
  return json === undefined ? { text } : { json };
}

function requestOf({ method, url, headers, body }: CapturedRequest) {
  // A multipart body's boundary differs each time.
  const isMultipart = headers["content-type"]?.startsWith("multipart/");
  const kept = Object.entries(headers).filter(
    ([name]) => !ROUTINE.test(name) && !(isMultipart && name === "content-type"),
  );
  return {
    method,
    url,
    headers: unlessEmpty(Object.fromEntries(kept)),
    ...(body && !isMultipart && contentOf(body)),
  };
}

export const expectationOf = ({ requests, answer }: Outcome, anyOrder: boolean): Written["expect"] => ({
  requests: requests.length > 0 ? requests.map(requestOf) : "none",
  anyOrder: anyOrder || undefined,
  error: answer.error || undefined,
  ...contentOf(answer.data),
});

const EXACT_NUMBER: ScalarTag = {
  tag: "!exact",
  default: true,
  identify: isExactNumber,
  resolve: (text) => text,
  stringify: ({ value }) => JSON.stringify(value),
};

export const yamlOf = (file: object): string =>
  stringify(file, {
    customTags: (tags) => [EXACT_NUMBER, ...tags],
    aliasDuplicateObjects: false,
    lineWidth: 0,
  });

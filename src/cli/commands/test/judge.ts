import type {
  ExpectedContent,
  ExpectedRequest,
  Expectation,
  TestCase,
} from "../../../compiler/tests/test-case.ts";
import { own } from "../../../formats/json/objects.ts";
import { nameOf } from "../../../formats/json/path.ts";
import { counted } from "../../../formats/text/format.ts";
import { type CapturedRequest, requestText } from "../../workerd/capture.ts";
import { differenceOf, holds, isSameUrl, jsonIn } from "./match.ts";
import type { Outcome } from "./run.ts";

export interface Failure {
  subject: string;
  expected: string;
  actual: string;
}

const ENDINGS = { false: "a success", true: "an error", unknown_tool: "an unknown tool" };
const shown = (value: unknown): string => JSON.stringify(value) ?? "absent";
const lineOf = ({ method = "", url = "" }: { method?: string; url?: string }): string =>
  `${method} ${url}`.trim() || "a request";
const listed = (requests: Parameters<typeof lineOf>[0][]): string =>
  requests.map(lineOf).join("\n") || "none";

/** Each way in which the outcome is not what the test expects. */
export function* failuresOf({ expect, confirm }: TestCase, outcome: Outcome): Generator<Failure> {
  const { answer, requests, unanswered, unused, question } = outcome;
  yield* requestFailures(expect, requests);
  if (unanswered.length > 0 && requests.length <= (expect.requests?.length ?? Infinity))
    yield { subject: "requests with no response", expected: "none", actual: listed(unanswered) };
  if (unused.length > 0 && !expect.requests)
    yield { subject: "responses left over", expected: "none", actual: counted(unused.length, "response") };
  // What follows would only describe our stand-in for the missing response.
  if (unanswered.length > 0) return;

  if (confirm && question === undefined)
    yield { subject: "the first call", expected: "a request for confirmation", actual: answer.text };
  if (answer.error !== expect.error) {
    const actual = `${ENDINGS[`${answer.error}`]}: ${answer.text}`;
    yield { subject: "result", expected: ENDINGS[`${expect.error}`], actual };
  } else {
    const whole = [answer.text, answer.structured ?? []].flat().join("\n");
    yield* contentFailures("result", expect, answer.data, whole);
    // A preview reaches the model too.
    for (const part of expect.excludes)
      if (question && holds(question, part))
        yield { subject: "preview", expected: `no ${shown(part)}`, actual: question };
  }
}

function* requestFailures(
  { requests: wanted, anyOrder }: Expectation,
  sent: CapturedRequest[],
): Generator<Failure> {
  if (!wanted) return;
  if (wanted.length !== sent.length)
    return yield { subject: "requests", expected: listed(wanted), actual: listed(sent) };
  const left = [...sent];
  for (const [index, expected] of wanted.entries()) {
    const failuresAgainst = (request: CapturedRequest) => [
      ...oneRequestFailures(`requests[${index}]`, expected, request),
    ];
    const match = anyOrder ? left.findIndex((request) => failuresAgainst(request).length === 0) : 0;
    yield* left.splice(Math.max(match, 0), 1).flatMap(failuresAgainst);
  }
}

function* oneRequestFailures(
  subject: string,
  expected: ExpectedRequest,
  request: CapturedRequest,
): Generator<Failure> {
  const { method = request.method, url = request.url } = expected;
  if (method !== request.method || !isSameUrl(url, request.url))
    yield { subject, expected: lineOf(expected), actual: lineOf(request) };
  for (const [name, value] of Object.entries(expected.headers)) {
    const actual = own(request.headers, name);
    if (actual !== (value ?? undefined))
      yield {
        subject: `${subject}.headers.${name}`,
        expected: shown(value ?? undefined),
        actual: shown(actual),
      };
  }
  yield* contentFailures(subject, expected, request.body ?? "", requestText(request));
}

function* contentFailures(
  subject: string,
  expected: ExpectedContent,
  data: string,
  whole: string,
): Generator<Failure> {
  if (expected.json !== undefined) {
    const value = jsonIn(data);
    const difference = differenceOf(expected.json, value);
    if (difference)
      yield {
        subject: nameOf([subject, "json", ...difference.path]),
        expected: shown(difference.expected),
        actual: value === undefined ? `not JSON: ${data}` : shown(difference.actual),
      };
  }
  if (expected.text !== undefined && expected.text !== data)
    yield { subject: `${subject}.text`, expected: shown(expected.text), actual: shown(data) };
  for (const part of expected.contains)
    if (!holds(whole, part)) yield { subject, expected: `it contains ${shown(part)}`, actual: whole };
  for (const part of expected.excludes)
    if (holds(whole, part)) yield { subject, expected: `no ${shown(part)}`, actual: whole };
}

import type { OutputPlan } from "../../catalog/tool.ts";
import { isRecord } from "../../formats/json/exact.ts";
import type { CallState } from "../core/call.ts";
import { ToolError } from "../core/tool-error.ts";
import { jsonExcerpt } from "./excerpt.ts";
import type { JsonBody } from "./json-body.ts";
import { select } from "./select.ts";

/** Also `{names: null, count: 0}`, which is what a selection makes of fields that are not there. */
function isNothing(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isNothing);
  return isRecord(value) ? Object.values(value).every(isNothing) : !value;
}

/** The ways of Slack, GraphQL, JSON-RPC, JSend and their like. */
function reportsFailure(body: unknown): boolean {
  if (!isRecord(body)) return false;
  const { ok, success, status, error, errors } = body;
  return (
    ok === false ||
    success === false ||
    (typeof status === "string" && /^(?:error|fail)$/i.test(status)) ||
    !isNothing(error) ||
    (typeof errors !== "number" && !isNothing(errors))
  );
}

/** `select` on the body of a 2xx, where nothing selected from a failure would look like an empty success. */
export function selectFromSuccess(
  expression: string,
  json: JsonBody,
  output: OutputPlan,
  state: CallState,
): unknown {
  if (!reportsFailure(json.value)) return select(expression, json);
  try {
    const selected = select(expression, json);
    // A bare `false` is an answer, as from `select: ok`.
    if (selected === false || !isNothing(selected)) return selected;
  } catch {
    // The failure is why the shape is wrong.
  }
  state.effect &&= "unknown";
  const lines = [
    `The API answered ${state.status}, but its response reports a failure.`,
    jsonExcerpt(json, output),
  ];
  throw new ToolError("upstream_error", lines.filter(Boolean).join("\n"));
}

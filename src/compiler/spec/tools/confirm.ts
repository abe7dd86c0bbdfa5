import { own } from "../../../formats/json/objects.ts";
import type { RequestPlan } from "../../../catalog/request.ts";
import type { SchemaObject } from "../../../formats/json-schema/schema.ts";
import { CONFIRMATION_ARGUMENT, type Guard, type Hints, type OutputPlan } from "../../../catalog/tool.ts";
import { hintsOf } from "../../openapi/hints.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { SpecContext } from "../file/context.ts";
import type { PreviewSpec } from "../file/format.ts";
import { compileHttp } from "../request/http.ts";
import { namingOf } from "../request/naming.ts";
import type { ToolEntry, InputMapping } from "./input-mapping.ts";
import { expressionAt } from "./output.ts";
import { isFilled, isOffered, type RequestParams } from "../arguments/params.ts";
import { messageAt, templatedAt } from "../templates/template.ts";
import { type Upstream, usableOperationAt } from "../request/upstream.ts";

type Guarded = Pick<InputMapping, "input" | "params">;

/** Whether `api.confirm` covers a tool with these hints. */
export function isGuardedByDefault({ spec }: SpecContext, hints: Hints): boolean {
  const covered = spec.api?.confirm;
  return (
    !hints.readOnlyHint && (covered === "writes" || (covered === "destructive" && hints.destructiveHint))
  );
}

export function withConfirmation(input: SchemaObject): SchemaObject {
  const description =
    "Leave out at first: the call then only shows a preview, and gives the value to send here.";
  return {
    ...input,
    properties: { ...input.properties, [CONFIRMATION_ARGUMENT]: { type: "string", description } },
  };
}

export function compileGuard(
  context: SpecContext,
  upstream: Upstream | undefined,
  { written: { confirm }, node }: ToolEntry,
  guarded: Guarded & { output: OutputPlan },
): Guard {
  if (typeof confirm !== "object") return { by: "caller" };
  const { by = "caller", message, preview } = confirm;
  const guard = { by, message: message ? messageAt(node.at("confirm", "message")) : undefined };
  if (!preview) return guard;

  const at = node.at("confirm", "preview");
  const request = previewRequest(context, upstream, { preview, node: at, guarded });
  const { maxOutputChars, redact } = guarded.output;
  const select = preview.select && expressionAt(at.at("select"));
  return { ...guard, preview: request && { request, output: { maxOutputChars, redact, select } } };
}

interface PreviewEntry {
  preview: PreviewSpec;
  node: SourceNode;
  guarded: Guarded;
}

function previewRequest(
  context: SpecContext,
  upstream: Upstream | undefined,
  entry: PreviewEntry,
): RequestPlan | undefined {
  const { preview, node } = entry;
  if (Boolean(preview.operation) === Boolean(preview.http?.url))
    return node.error("A preview needs either operation or http.url.");
  if (preview.http?.url) {
    if (preview.arguments)
      node.at("arguments").error("arguments goes with operation. With http, use templates.");
    const request = compileHttp(context, preview.http, node.at("http"));
    if (!hintsOf(namingOf(preview.http)).readOnlyHint) checkIsDeclaredReadOnly(entry);
    return request;
  }

  const operation = usableOperationAt(node, upstream);
  if (!upstream || !operation) return undefined;
  if (!operation.hints.readOnlyHint) checkIsDeclaredReadOnly(entry);
  const params = upstream.paramsOf(operation, { withBodyFields: true });
  fillFromArguments(params, entry);
  fillBySameName(params, entry);
  return upstream.plan(params, { http: node.at("http") });
}

function checkIsDeclaredReadOnly({ preview, node }: PreviewEntry): void {
  if (preview.readOnly) return;
  node.error(
    "A preview runs before anyone has agreed, so it must be a read. If this request changes nothing, say readOnly: true.",
  );
}

function fillFromArguments(params: RequestParams, { preview, node }: PreviewEntry): void {
  for (const key of Object.keys(preview.arguments ?? {})) {
    const at = node.at("arguments", key);
    const param = params.oneNamed(key, at);
    if (param?.pinned) at.error(`"${key}" is pinned by api.arguments.`);
    else if (param) param.value = templatedAt(at, param.in !== "body");
  }
}

/**
 * Fills the preview's params from the tool's arguments of the same name, where they are required, pinned or
 * shared.
 */
function fillBySameName({ operation, all }: RequestParams, { node, guarded }: PreviewEntry): void {
  for (const param of all.filter(({ value }) => value === undefined)) {
    const sameNamed = guarded.params.filter(({ name }) => name === param.name);
    const existing = sameNamed.find((other) => other.in === param.in) ?? sameNamed[0];
    // An optional filter decides which records the call affects, so the preview needs it too. Only a GET
    // shares headers: another method could use up an idempotency key.
    const mayShare = operation.method === "GET" || (operation.hints.readOnlyHint && param.in !== "header");
    const isShared = mayShare && existing?.in === param.in && (isOffered(existing) || isFilled(existing));
    if (!param.required && !existing?.pinned && !isShared) continue;
    const isArgument = own(guarded.input.properties, param.name) !== undefined;
    param.value = existing?.value ?? (isArgument ? { kind: "input", path: [param.name] } : undefined);
    param.default = existing?.default ?? param.default;
    if (param.value || param.default !== undefined) continue;
    node.error(
      `The preview ${operation.label} requires "${param.name}". Give it under arguments, such as ${param.name}: "{{input.id}}".`,
    );
  }
}

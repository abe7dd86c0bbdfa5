import { BODY_GROUP } from "../../../discovery/arguments/groups.ts";
import { own } from "../../../formats/json/objects.ts";
import { type RequestPlan, valuesOf } from "../../../catalog/request.ts";
import type { SchemaObject } from "../../../formats/json-schema/schema.ts";
import { CONFIRMATION_ARGUMENT, type HttpTool } from "../../../catalog/tool.ts";
import { referencesIn } from "../../../catalog/value.ts";
import type { Operation } from "../../openapi/api.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { ToolSpec } from "../file/format.ts";
import { arrange, type Arranged } from "../arguments/layout.ts";
import { applyPathRule } from "../arguments/path-values.ts";
import { applyRule } from "../arguments/rules.ts";
import { isFilled, isOffered, type RequestParam, type RequestParams } from "../arguments/params.ts";
import type { Upstream } from "../request/upstream.ts";
import { inputAt } from "../schemas/written-schema.ts";

/** A tool's input schema and how it maps to a request. A preview takes values from `params`. */
export type InputMapping = Pick<HttpTool, "input" | "defaults" | "request"> & { params: RequestParam[] };

/** An entry of a spec file's `tools`. */
export interface ToolEntry {
  written: ToolSpec;
  node: SourceNode;
  isGuarded: boolean;
}

const keysTaken = (isGuarded: boolean): string[] => (isGuarded ? [CONFIRMATION_ARGUMENT] : []);

/** For an exposed operation: offers all its arguments. */
export function mapGenerated(upstream: Upstream, operation: Operation, isGuarded: boolean): InputMapping {
  const { context } = upstream;
  const params = upstream.paramsOf(operation, { withBodyFields: false });
  checkRequiredAreFilled(params);
  checkNoPinnedVariant(params);
  const layout = context.spec.api?.flattenParameters ? "flat" : "nested";
  const { input, defaults, wholeBody } = arrange(context, params, layout, keysTaken(isGuarded));
  return { input, defaults, params: params.all, request: upstream.plan(params, { wholeBody }) };
}

/** For a curated operation: offers the arguments that the operator chose. */
export function mapCurated(upstream: Upstream, operation: Operation, entry: ToolEntry): InputMapping {
  const { context } = upstream;
  const { written, node, isGuarded } = entry;
  const params = upstream.paramsOf(operation, { withBodyFields: true });
  for (const [key, rule] of Object.entries(written.arguments ?? {})) {
    const at = node.at("arguments", key);
    const param = rule.in ? params.add(key, rule.in, at) : params.oneNamed(key, at);
    if (param) applyPathRule(param, rule, operation, at);
    if (param) applyRule(context, param, rule, at);
    else if (rule.in) at.error(`${operation.label} has no body that takes fields.`);
  }

  const given = written.input && inputAt(context, node.at("input"));
  const only = written.only ?? (given && Object.keys(given.properties ?? {}));
  if (given && written.only)
    node.at("only").error("input already says which arguments to offer, so only is not needed.");
  if (only) hideAllBut(only, params, node.at(given ? "input" : "only"));
  checkRequiredAreFilled(params);
  checkNoPinnedVariant(params);

  const arranged = arrange(context, params, "curated", keysTaken(isGuarded));
  const dropsBody = arranged.wholeBody && only && !only.includes(BODY_GROUP);
  const { input, defaults, wholeBody } = dropsBody ? withoutWholeBody(arranged, params, node) : arranged;
  const request = upstream.plan(params, { wholeBody, http: node.at("http") });
  if (given) checkAllAreSent(given, request, operation, node.at("input"));
  return { input: given ? withDocumentedRules(input, given) : input, defaults, params: params.all, request };
}

/** `node` is `only` or `input`. A name may be the document's or the one that the model sees. */
function hideAllBut(names: string[], params: RequestParams, node: SourceNode): void {
  const kept = names.flatMap((name, index) => {
    const renamed = params.all.filter(({ rename }) => rename === name);
    if (renamed.length > 0 || name === BODY_GROUP) return renamed;
    // An unknown name is no error in `input`: a pinned value's template may use it.
    if (node.path.at(-1) === "input") return params.named(name).slice(0, 1);
    return params.oneNamed(name, node.at(index)) ?? [];
  });
  for (const param of params.all.filter((each) => isOffered(each) && !kept.includes(each))) {
    param.hidden = true;
    param.configuredAt = node;
  }
}

function withoutWholeBody(
  { input, defaults }: Arranged,
  { operation, all }: RequestParams,
  node: SourceNode,
): Arranged {
  if (operation.body?.required && !all.some((param) => param.in === "body"))
    node.error(`${operation.label} needs a body, so ${BODY_GROUP} must be offered.`);
  const { [BODY_GROUP]: _dropped, ...properties } = input.properties ?? {};
  const required = input.required?.filter((key) => key !== BODY_GROUP);
  return { input: { ...input, properties, required }, defaults };
}

/** The operator's `input`, combined with the document's constraints on each argument. */
function withDocumentedRules(documented: SchemaObject, given: SchemaObject): SchemaObject {
  const properties = Object.entries(given.properties ?? {}).map(([key, schema]) => [
    key,
    { allOf: [schema, own(documented.properties, key) ?? true] },
  ]);
  const required = [...new Set([...(given.required ?? []), ...(documented.required ?? [])])];
  const { anyOf, dependentRequired } = documented;
  return {
    ...(anyOf && { anyOf }),
    ...(dependentRequired !== undefined && { dependentRequired }),
    ...given,
    properties: Object.fromEntries(properties),
    required,
  };
}

function checkAllAreSent(
  given: SchemaObject,
  request: RequestPlan,
  { label }: Operation,
  node: SourceNode,
): void {
  const references = valuesOf(request).flatMap(referencesIn);
  const sent = new Set(references.map((reference) => reference.kind === "input" && reference.path[0]));
  for (const key of Object.keys(given.properties ?? {}).filter((name) => !sent.has(name)))
    node.at("properties", key).error(`${label} has no argument "${key}". Rename or add one under arguments.`);
}

function checkRequiredAreFilled({ operation: { label, body }, all }: RequestParams): void {
  const isNeeded = (param: RequestParam) => param.required && (param.in !== "body" || body?.required);
  for (const param of all.filter((each) => isNeeded(each) && each.hidden && !isFilled(each))) {
    param.configuredAt?.error(
      `${label} requires "${param.name}", so it must be offered, or given a value or a default.`,
    );
  }
}

/**
 * If `tenant_id` is pinned for all operations, one that offers `tenantId` would let the model get around the
 * pin.
 */
function checkNoPinnedVariant({ all }: RequestParams): void {
  for (const { name, pinnedVariantAt } of all.filter((param) => isOffered(param) && !param.configuredAt)) {
    pinnedVariantAt?.error(
      `An operation spells this "${name}", and would offer that to the model. Under api.arguments, give "${name}" a value too, or {} to offer it.`,
    );
  }
}

import { own } from "../../../formats/json/objects.ts";
import { CONFIRMATION_ARGUMENT, type Tool } from "../../../catalog/tool.ts";
import type { CompiledTool } from "../../types/compiled.ts";
import type { Operation } from "../../openapi/api.ts";
import { guessesOf, type Hinted, isLikelyRead, restated, withHints } from "../../openapi/hints.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { SpecContext } from "../file/context.ts";
import type { ToolSpec } from "../file/format.ts";
import { compileGuard, isGuardedByDefault, withConfirmation } from "./confirm.ts";
import { withPaging } from "../paging/paging.ts";
import { hasOnlyPathRules, withPathRules } from "../arguments/path-values.ts";
import { compileHttp } from "../request/http.ts";
import { mergeRateLimits } from "../request/limits.ts";
import { namingOf } from "../request/naming.ts";
import { type ToolEntry, mapCurated, mapGenerated, type InputMapping } from "./input-mapping.ts";
import { compileOutput, defaultOutput, moreArgumentFor } from "./output.ts";
import { defaultsOfReferences } from "../schemas/defaults.ts";
import { type Upstream, usableOperationAt } from "../request/upstream.ts";
import { inputAt } from "../schemas/written-schema.ts";

function describe({ summary, description, deprecated, label }: Operation): string {
  const isRepeated =
    summary && description?.toLowerCase().startsWith(summary.toLowerCase().replace(/\.$/, ""));
  const text = [!isRepeated && summary, description].filter(Boolean).join("\n\n") || label;
  return deprecated ? `(Deprecated) ${text}` : text;
}

const searchable = (operation?: Operation) => ({
  summary: operation?.summary,
  operationId: operation?.operationId,
  tags: operation?.tags ?? [],
  result: operation?.result,
});

/** An exposed operation. */
export function generateTool(upstream: Upstream, operation: Operation): CompiledTool {
  const { context } = upstream;
  const isGuarded = isGuardedByDefault(context, operation.hints);
  const mapping = mapGenerated(upstream, operation, isGuarded);
  const { input, defaults } = mapping;
  const mayRead = isLikelyRead(operation);
  const tool: Tool = {
    kind: "http",
    name: operation.toolName,
    description: describe(operation),
    annotations: operation.hints,
    isLikelyRead: mayRead || undefined,
    operation: operation.label,
    input: isGuarded ? withConfirmation(input) : input,
    defaults,
    ...argumentFlags(context),
    request: withPaging(context, {
      ...mapping,
      upstream,
      operation,
      isRead: operation.hints.readOnlyHint || mayRead,
    }),
    output: { ...defaultOutput(context), ...operation.output },
    confirm: isGuarded ? { by: "caller" } : undefined,
    rateLimit: context.spec.defaults?.rateLimit,
  };
  if (operation.hints.readOnlyHint) {
    tool.output.more = moreArgumentFor(context, input);
    if (!context.spec.api?.flattenParameters) tool.output.fields = true;
  }
  return { tool, chosen: false, keywords: [], ...searchable(operation) };
}

/** An entry of `tools`: a curated operation, or a hand-written request. */
export function compileTool(
  context: SpecContext,
  upstream: Upstream | undefined,
  written: ToolSpec,
  node: SourceNode,
): CompiledTool | undefined {
  const operation = written.operation ? usableOperationAt(node, upstream) : undefined;
  if (written.operation && !operation) return undefined;
  if (!operation && !written.http?.url)
    return node.error(`The tool "${written.name}" needs either operation or http.url, or else a script.`);
  if (!/^[\w-]{1,64}$/.test(written.name))
    node.at("name").warn("Some clients refuse a tool name with a dot, or of over 64 characters.");

  const hinted = hintsFor(written, operation);
  const annotations = hinted.hints;
  const mayRead = operation !== undefined && isLikelyRead(hinted);
  const isGuarded =
    written.confirm === undefined ? isGuardedByDefault(context, annotations) : written.confirm !== false;
  const entry = { written, node, isGuarded };
  const mapping =
    upstream && operation
      ? mapCurated(upstream, { ...operation, hints: annotations }, entry)
      : mapHttp(context, entry);
  if (isGuarded && own(mapping.input.properties, CONFIRMATION_ARGUMENT) !== undefined) {
    node
      .at("input")
      .error(`A guarded tool gains the argument "${CONFIRMATION_ARGUMENT}", so its own needs another name.`);
  }

  const output = { ...compileOutput(context, written.output, node.at("output")), ...operation?.output };
  const tool: Tool = {
    kind: "http",
    name: written.name,
    title: written.title,
    description:
      written.description?.trim() ?? (operation ? describe(operation) : (written.title ?? written.name)),
    annotations,
    isLikelyRead: mayRead || undefined,
    operation: operation?.label,
    input: isGuarded ? withConfirmation(mapping.input) : mapping.input,
    defaults: mapping.defaults,
    ...argumentFlags(context, written),
    request: withPaging(context, {
      ...mapping,
      upstream,
      operation,
      isRead: annotations.readOnlyHint || mayRead,
      own: { written: written.paging, node: node.at("paging") },
    }),
    output,
    confirm: isGuarded ? compileGuard(context, upstream, entry, { ...mapping, output }) : undefined,
    rateLimit: mergeRateLimits(context.spec.defaults?.rateLimit, written.rateLimit),
  };
  if (annotations.readOnlyHint && written.output?.more !== false)
    tool.output.more = moreArgumentFor(context, mapping.input);
  return {
    tool,
    chosen: true,
    keywords: written.keywords ?? [],
    guesses: guessesOf(hinted),
    ...searchable(operation),
    ...(written.description && { summary: written.title }),
  };
}

function argumentFlags({ spec: { api } }: SpecContext, written?: ToolSpec) {
  const shared = written && !written.operation ? undefined : api;
  const rules = Object.values({ ...shared?.arguments }).concat(Object.values({ ...written?.arguments }));
  return {
    hasWrittenSchema: Boolean(written?.input) || rules.some(({ schema }) => schema) || undefined,
    allowsUnknownMembers: (written?.allowUnknownMembers ?? shared?.allowUnknownMembers) || undefined,
  };
}

function hintsFor(
  { name, title, description, http = {}, annotations }: ToolSpec,
  operation?: Operation,
): Hinted {
  if (!operation)
    return withHints({ ...namingOf(http), operationId: name, summary: title, description }, annotations);
  // The tool's name can turn a read into a write, but never a write into a read.
  const renamed = withHints({ ...operation, operationId: name }, operation.stated);
  return restated(
    operation.hints.readOnlyHint && !renamed.hints.readOnlyHint ? renamed : operation,
    annotations,
  );
}

function mapHttp(context: SpecContext, { written, node }: ToolEntry): InputMapping {
  const rules = written.arguments ?? {};
  for (const key of [!hasOnlyPathRules(rules) && "arguments", written.only && "only"].filter(
    (name) => typeof name === "string",
  )) {
    node.at(key).error(`${key} goes with operation. A hand-written tool says what it takes in input.`);
  }
  const input = inputAt(context, node.at("input"));
  const request = withPathRules(
    compileHttp(context, written.http ?? {}, node.at("http")),
    hasOnlyPathRules(rules) ? rules : {},
    node.at("arguments"),
  );
  return { input, defaults: defaultsOfReferences(input, request, context.lookUp), request, params: [] };
}

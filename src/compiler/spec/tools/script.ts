import {
  CONFIRMATION_ARGUMENT,
  type Guard,
  type Hints,
  type Tool,
  type UsedTool,
  withUsedTools,
} from "../../../catalog/tool.ts";
import { own } from "../../../formats/json/objects.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { CompiledTool } from "../../types/compiled.ts";
import type { SpecContext } from "../file/context.ts";
import type { ToolSpec } from "../file/format.ts";
import { mergeRateLimits } from "../request/limits.ts";
import type { Upstream } from "../request/upstream.ts";
import { inputAt } from "../schemas/written-schema.ts";
import { compileGuard, withConfirmation } from "./confirm.ts";
import { compileOutput } from "./output.ts";
import { checkScript } from "./script-source.ts";

const REQUEST_KEYS = ["operation", "http", "arguments", "only", "paging"] as const;
const SCRIPT_OUTPUT_KEYS = ["schema", "maxOutputChars"];

/** An entry of `tools` that has `script`. Its hints and its guard follow from what it uses. */
export function compileScriptTool(
  context: SpecContext,
  upstream: Upstream | undefined,
  { written, node }: { written: ToolSpec; node: SourceNode },
  uses: UsedTool[],
): CompiledTool {
  const code = written.script ?? "";
  for (const key of REQUEST_KEYS.filter((name) => written[name]))
    node.at(key).error(`${key} cannot go with script. Name what the script calls in uses.`);
  for (const key of Object.keys(written.output ?? {}).filter((name) => !SCRIPT_OUTPUT_KEYS.includes(name)))
    node
      .at("output", key)
      .error(`A script shapes its own result, so its output takes only ${SCRIPT_OUTPUT_KEYS.join(" and ")}.`);
  checkScript(
    code,
    uses.flatMap(({ names }) => names),
    node.at("script"),
  );

  const used = uses.map(({ tool }) => tool);
  const guards = withUsedTools(used).flatMap(({ confirm }) => confirm ?? []);
  const input = inputAt(context, node.at("input"));
  const output = compileOutput(context, written.output, node.at("output"));
  const ownGuard = written.confirm
    ? compileGuard(context, upstream, { written, node, isGuarded: true }, { input, params: [], output })
    : undefined;
  const mayQueue = !ownGuard && guards.length > 0;
  const takesToken = mayQueue || ownGuard !== undefined;
  if (takesToken && own(input.properties, CONFIRMATION_ARGUMENT) !== undefined)
    node
      .at("input")
      .error(`This tool gains the argument "${CONFIRMATION_ARGUMENT}", so its own needs another name.`);
  if (mayQueue && output.schema)
    node
      .at("output", "schema")
      .error(
        "Once confirmed, this tool answers with its queued calls' values. Remove schema, or add confirm: true.",
      );

  const tool: Tool = {
    kind: "script",
    name: written.name,
    title: written.title,
    description: written.description?.trim() ?? written.title ?? written.name,
    annotations: hintsOf(used, written, node),
    input: takesToken ? withConfirmation(input) : input,
    hasWrittenSchema: true,
    allowsUnknownMembers: written.allowUnknownMembers || undefined,
    script: { code, uses },
    output,
    confirm: ownGuard && strictest(ownGuard, guards),
    mayQueue: mayQueue || undefined,
    rateLimit: mergeRateLimits(context.spec.defaults?.rateLimit, written.rateLimit),
  };
  return { tool, chosen: true, keywords: written.keywords ?? [], tags: [], summary: written.title };
}

/** Confirming the script confirms its calls, so it needs a person if any of them does. */
const strictest = (guard: Guard, inner: Guard[]): Guard =>
  inner.some(({ by }) => by === "person") ? { ...guard, by: "person" } : guard;

function hintsOf(used: Tool[], { annotations }: ToolSpec, node: SourceNode): Hints {
  const writes = used.filter((tool) => !tool.annotations.readOnlyHint);
  if (annotations?.readOnlyHint && writes[0])
    node.at("annotations", "readOnlyHint").error(`The script uses ${writes[0].name}, which is a write.`);
  return {
    readOnlyHint: writes.length === 0,
    destructiveHint: writes.some((tool) => tool.annotations.destructiveHint),
    // Even of idempotent writes, a script may choose others the second time.
    idempotentHint: writes.length === 0,
    openWorldHint: used.some((tool) => tool.annotations.openWorldHint),
    ...annotations,
  };
}

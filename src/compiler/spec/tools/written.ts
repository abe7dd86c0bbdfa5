import type { UsedTool } from "../../../catalog/tool.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { CompiledTool } from "../../types/compiled.ts";
import type { SpecContext } from "../file/context.ts";
import type { ToolSpec } from "../file/format.ts";
import { operationAt } from "../operations/selectors.ts";
import type { Upstream } from "../request/upstream.ts";
import { compileScriptTool } from "./script.ts";
import { compileTool, generateTool } from "./tool.ts";

const addsProtection = ({ arguments: rules = {}, confirm, output }: ToolSpec): boolean =>
  Object.values(rules).some((rule) => rule.value !== undefined) ||
  (typeof confirm === "object" && Boolean(confirm.message ?? confirm.preview)) ||
  output?.redact !== undefined;

/** The entries of `tools`, in order. A script's `uses` are compiled before it. */
export function writtenTools(
  context: SpecContext,
  upstream: Upstream | undefined,
  specs: (ToolSpec | undefined)[],
): CompiledTool[] {
  const compiled = new Map<ToolSpec, CompiledTool | undefined>();
  const entries = specs.flatMap((written, index) =>
    written ? { written, node: context.root.at("tools", index) } : [],
  );

  function compile(entry: (typeof entries)[number], users: string[]): CompiledTool | undefined {
    const { written, node } = entry;
    if (compiled.has(written)) return compiled.get(written);
    if (written.uses && !written.script) node.at("uses").error("uses goes with script.");
    const uses = (written.script ? (written.uses ?? []) : []).map((name, index) =>
      usedTool(name, node.at("uses").item(index), [...users, written.name]),
    );
    if (!written.script) compiled.set(written, compileTool(context, upstream, written, node));
    else if (uses.every((used) => used !== undefined))
      compiled.set(written, compileScriptTool(context, upstream, entry, uses));
    else compiled.set(written, undefined);
    return compiled.get(written);
  }

  function usedTool(name: string, node: SourceNode, users: string[]): UsedTool | undefined {
    if (users.includes(name))
      return node.error(
        `A script cannot use itself: ${[...users.slice(users.indexOf(name)), name].join(" uses ")}.`,
      );
    const entry = entries.find(({ written }) => written.name === name);
    if (entry) {
      const tool = compile(entry, users)?.tool;
      return tool && { names: [name], tool };
    }
    // A document that failed to load has been reported.
    if (!upstream && context.spec.api) return undefined;
    if (!upstream)
      return node.error(
        `There is no tool "${name}".${didYouMean(
          name,
          entries.map(({ written }) => written.name),
        )}`,
      );

    const operation = operationAt(node, upstream.api);
    const objection = operation && upstream.whyUnusable(operation);
    if (!operation || objection) return objection ? node.error(objection) : undefined;
    const names = new Set([name, operation.toolName, operation.operationId ?? name]);
    const { tool } = generateTool(upstream, operation);
    // Naming a curated tool's operation must not be a way around that tool's confirmation, or a rule that denies it.
    const curated = entries
      .filter(({ written }) => written.operation && !written.script)
      .filter((each) => compile(each, users)?.tool.operation === operation.label);
    if (curated.length === 0) return { names: [...names], tool };
    const fuller = curated.find(({ written }) => addsProtection(written))?.written.name;
    if (fuller)
      node.warn(
        `This is the bare operation, without the pins, redaction, message or preview of "${fuller}". To keep those, use "${fuller}".`,
      );
    const guards = curated.flatMap((each) => compile(each, users)?.tool.confirm ?? []);
    const guard = guards.find(({ by }) => by === "person") ?? guards[0];
    const curatedAs = curated.map(({ written }) => written.name);
    return { names: [...names], tool: { ...tool, curatedAs, ...(guard && { confirm: { by: guard.by } }) } };
  }

  return entries.flatMap((entry) => compile(entry, []) ?? []);
}

import type { CompiledServer, CompiledTool } from "../../types/compiled.ts";
import { selectOperations } from "../operations/selectors.ts";
import { generateTool } from "./tool.ts";
import type { Upstream } from "../request/upstream.ts";

/** The tools that `expose` and `exclude` ask for, beside the `chosen` ones. */
export function exposedTools(
  upstream: Upstream,
  chosen: CompiledTool[],
): Pick<CompiledServer, "tools" | "skipped"> {
  const { spec, root } = upstream.context;
  const { expose = [], exclude = [] } = spec.api ?? {};
  const node = root.at("api");
  const all = [...upstream.api.operations, ...upstream.api.skipped];
  const exposed = selectOperations(expose, node.at("expose"), all);
  const excluded = selectOperations(exclude, node.at("exclude"), all);
  // A curated tool replaces its operation. Serving both would give a way around its pins and confirmation.
  const curated = new Set(chosen.map(({ tool }) => tool.operation));
  const served = all.filter((each) => exposed.has(each) && !excluded.has(each) && !curated.has(each.label));

  const tools: CompiledTool[] = [];
  const skipped: CompiledServer["skipped"] = [];
  for (const operation of served) {
    const reason = "reason" in operation ? operation.reason : upstream.whyUnusable(operation);
    if (reason !== undefined) skipped.push({ operation: operation.label, reason });
    else if ("toolName" in operation) tools.push(generateTool(upstream, operation));
  }
  return { tools, skipped };
}

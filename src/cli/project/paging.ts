import { pagingAsWritten, styleOf } from "../../compiler/spec/paging/written.ts";
import type { CompiledTool } from "../../compiler/types/compiled.ts";
import { counted } from "../../formats/text/format.ts";
import { isFixed } from "../../policy/slots.ts";
import { capped, oneLine } from "../terminal/output.ts";

interface PagingFact {
  tool: string;
  /** Absent where no way to the next page is known. */
  way?: string;
  paging: object | "off";
}

/** Each tool that has pages, or has them turned off. */
export function pagingFacts(tools: CompiledTool[]): PagingFact[] {
  return tools.flatMap(({ tool }): PagingFact[] => {
    if (tool.kind !== "http" || !tool.request.paging) return [];
    const plan = tool.request.paging;
    if (plan === "off") return [{ tool: tool.name, way: "off", paging: plan }];
    const { by, slot, next } = plan;
    const paging = pagingAsWritten(plan);
    const style = styleOf(by);
    const byParameter = style && slot && !isFixed(tool.request, slot) && `${style} (${paging[style]})`;
    const way = next === "link" ? "Link" : byParameter || (by === "url" ? "next URL" : undefined);
    return [{ tool: tool.name, way, paging }];
  });
}

export function pagingLines(facts: PagingFact[]): string[] {
  const ways = [...Map.groupBy(facts, ({ way }) => way)].sort((a, b) => b[1].length - a[1].length);
  const known = ways
    .filter(([way]) => way !== undefined)
    .map(([way, { length }]) => `${length} ${way === "off" ? way : `by ${way}`}`);
  const unknown = facts.filter(({ way }) => way === undefined).map(({ tool }) => tool);
  return [
    ...(known.length > 0 ? [oneLine(`Paging: ${capped(known).join(", ")}.`)] : []),
    ...(unknown.length > 0
      ? [
          oneLine(
            `${counted(unknown.length, "read")} may have pages that only a response can lead to (see the paging key): ${capped(unknown).join(", ")}`,
          ),
        ]
      : []),
  ];
}

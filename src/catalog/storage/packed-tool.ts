import type { Tool } from "../tool.ts";

/**
 * A tool as it is stored. The tools of a large API repeat their limits, hints, headers and whole lists of
 * parameters, so each field of a tool or of its request that recurs is kept once, in the `parts` table.
 */
export interface PackedTool extends Partial<Omit<Tool, "request">> {
  request: Partial<Tool["request"]>;
  parts: string[];
}

export type SharedField = Partial<Omit<PackedTool, "parts">>;

export function unpackTool({ parts: _keys, ...own }: PackedTool, parts: SharedField[]): Tool {
  const request = Object.assign({}, own.request, ...parts.map((part) => part.request));
  return Object.assign(own, ...parts, { request });
}

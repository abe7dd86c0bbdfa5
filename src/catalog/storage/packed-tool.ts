import type { HttpTool, Tool } from "../tool.ts";

/**
 * A tool as it is stored. The tools of a large API repeat their limits, hints, headers and whole lists of
 * parameters, so each field of a tool or of its request that recurs is kept once, in the `parts` table.
 */
export interface PackedTool extends Partial<Omit<HttpTool, "request">> {
  request: Partial<HttpTool["request"]>;
  parts: string[];
}

export type SharedField = Partial<Omit<PackedTool, "parts">>;

export function unpackTool({ parts: _keys, ...own }: PackedTool, parts: SharedField[]): Tool {
  const { request: _ownRequest, ...fields }: Tool & SharedField = Object.assign({}, own, ...parts);
  const request = Object.assign({}, own.request, ...parts.map((part) => part.request));
  return (fields.kind === "http" ? { ...fields, request } : fields) as Tool;
}

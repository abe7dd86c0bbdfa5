import type { Hit } from "../../catalog/search/format.ts";
import { termOf, wordsOf } from "../../catalog/search/words.ts";
import type { CompiledServer, Table } from "../compiled.ts";

export function buildSearchTables(server: CompiledServer): Record<string, Table> {
  const terms = new Map<string, number[]>();
  const hits = new Map<string, Hit>();
  server.tools.forEach(({ tool, summary = tool.description.slice(0, 120), keywords }, id) => {
    const call = tool.annotations.readOnlyHint ? "call_read_tool" : "call_write_tool";
    hits.set(String(id), { name: tool.name, operation: tool.operation, summary, call });
    for (const term of new Set(wordsOf([tool.name, summary, ...keywords].join(" ")).map(termOf))) {
      const ids = terms.get(term) ?? [];
      ids.push(id);
      terms.set(term, ids);
    }
  });
  return { terms, hits };
}

import { buildSearchTables } from "../../../src/compiler/search/index.ts";
import { answerNeeds } from "../../../src/discovery/search/answer.ts";

/** A compiled tool, as far as search reads one. */
export function toolOf(operation, summary = "", more = {}) {
  const method = operation.split(" ")[0];
  const { name = operation.replace(/\W+/g, "_"), description = summary, input = { type: "object" } } = more;
  const annotations = { readOnlyHint: more.readOnly ?? method === "GET" };
  return {
    tool: {
      name,
      description,
      input,
      annotations,
      request: { method },
      output: more.output ?? {},
      operation: operation.includes(" ") ? operation : undefined,
    },
    summary,
    tags: more.tags ?? [],
    keywords: more.keywords ?? [],
    result: () => ({ schema: more.result, resolve: (ref) => more.schemas?.[ref] }),
  };
}

/** Searches the tools as the Worker would, and notes what it reads. */
export function indexed(tools, definitions = {}) {
  const tables = buildSearchTables({ tools, definitions: new Map(Object.entries(definitions)) });
  const reads = [];
  const read = async (table, key) => {
    reads.push(table);
    return tables[table].has(key) ? JSON.parse(JSON.stringify(tables[table].get(key))) : undefined;
  };
  return {
    read,
    reads,
    operationOf: (hit) => tools.find(({ tool }) => tool.name === hit?.name)?.tool.operation,
    search: async (query, mayCall = () => true) =>
      (await answerNeeds([query].flat(), [{ read, mayCall }])).hits,
  };
}

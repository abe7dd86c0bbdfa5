import type { SearchIndex } from "../../discovery/search/across.ts";
import { allowsTool } from "../../policy/rules.ts";
import type { RequestContext } from "./context.ts";

/** What this caller may search at this endpoint. */
export const searchIndexesOf = ({ endpoint, caller }: RequestContext): SearchIndex[] =>
  endpoint.servers.map((server) => {
    const { rules } = endpoint.callerAt(server, caller);
    return {
      read: (table, key) => server.read(table, key),
      mayCall: (name, readOnly) => allowsTool(rules, name, readOnly),
      prefix: endpoint.prefixOf(server),
    };
  });

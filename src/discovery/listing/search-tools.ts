import type { ListedTool } from "../../catalog/tool.ts";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";

// Every conversation pays for each word here. Hints that the protocol's defaults give are left out.

const TEXT: SchemaObject = { type: "string" };

const CALL_ARGUMENTS: Record<string, SchemaObject> = {
  name: TEXT,
  // Some clients hide an object argument that lacks any of these three.
  arguments: { type: "object", properties: {}, additionalProperties: true, description: "As in signature" },
  fields: { type: "array", items: TEXT },
};

const inputOf = (properties: Record<string, SchemaObject>): ListedTool["inputSchema"] => ({
  type: "object",
  properties,
  required: Object.keys(properties).slice(0, 1),
});

/** What a server in search mode lists in place of its tools. `subject` names its API in a few words. */
export const searchToolsFor = (subject = "this API"): ListedTool[] => [
  {
    name: "search_tools",
    description: `Find tools of ${subject}. List all needs at once: ["list orders","cancel an order"]`,
    inputSchema: inputOf({ query: { type: ["array", "string"], items: TEXT } }),
    annotations: { readOnlyHint: true },
  },
  {
    name: "describe_tool",
    description: "Details beyond a signature. part: an argument's path",
    inputSchema: inputOf({ name: TEXT, part: TEXT }),
    annotations: { readOnlyHint: true },
  },
  {
    name: "call_read_tool",
    description: "Call a read tool",
    inputSchema: inputOf({ ...CALL_ARGUMENTS, more: TEXT }),
    annotations: { readOnlyHint: true },
  },
  {
    name: "call_write_tool",
    description: "Call a write tool",
    inputSchema: inputOf({ ...CALL_ARGUMENTS, confirmation: TEXT }),
    annotations: { readOnlyHint: false, destructiveHint: true },
  },
];

export const SEARCH_TOOLS = searchToolsFor();

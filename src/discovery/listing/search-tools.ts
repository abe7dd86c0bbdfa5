import type { Hints, ListedTool } from "../../catalog/tool.ts";

const LOOKS_ONLY: Hints = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};

const CALL_INPUT: ListedTool["inputSchema"] = {
  type: "object",
  properties: {
    name: { type: "string" },
    // Some clients hide an object argument that lacks `properties` or a description.
    arguments: {
      type: "object",
      properties: {},
      additionalProperties: true,
      description: "As in its signature",
    },
    confirmation: { type: "string" },
    fields: {
      type: "array",
      items: { type: "string" },
      description: "Return only these dotted paths, such as items.id",
    },
  },
  required: ["name"],
  additionalProperties: false,
};

/** What a server in search mode lists in place of its tools. */
export const SEARCH_TOOLS: ListedTool[] = [
  {
    name: "search_tools",
    description:
      'Find tools of this API, best first. Ask for one action in a few words, such as "list open orders". Each hit shows its required arguments and which tool calls it.',
    inputSchema: {
      type: "object",
      properties: { query: { type: "string" } },
      required: ["query"],
      additionalProperties: false,
    },
    annotations: LOOKS_ONLY,
  },
  {
    name: "describe_tool",
    description: "Get a tool's full description and input schema, optional arguments included.",
    inputSchema: {
      type: "object",
      properties: { name: { type: "string" } },
      required: ["name"],
      additionalProperties: false,
    },
    annotations: LOOKS_ONLY,
  },
  {
    name: "call_read_tool",
    description: "Call a read-only tool found with search_tools.",
    inputSchema: CALL_INPUT,
    annotations: { ...LOOKS_ONLY, openWorldHint: true },
  },
  {
    name: "call_write_tool",
    description: "Call a tool found with search_tools that creates, changes or deletes something.",
    inputSchema: CALL_INPUT,
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
  },
];

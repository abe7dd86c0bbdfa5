import type { ListedTool, Tool } from "../../catalog/tool.ts";

/** Said once for a server, so that the two arguments need no description in each tool. */
export const VIEW_INSTRUCTIONS =
  'A result that ends in "more: X" is incomplete: repeat the call with more=X for the next part. Where offered, fields keeps only the given paths, such as ["id","user.login"].';

/** Adds the arguments that choose what is shown of a result. */
export function withViewArguments(listed: ListedTool, { output: { more, fields } }: Tool): ListedTool {
  const properties: ListedTool["inputSchema"]["properties"] = { ...listed.inputSchema.properties };
  if (fields) properties.fields = { type: "array", items: { type: "string" } };
  if (more) properties[more] = { type: "string" };
  return { ...listed, inputSchema: { ...listed.inputSchema, properties } };
}

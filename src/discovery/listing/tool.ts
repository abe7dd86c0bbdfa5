import { cutAtWord } from "../../formats/text/cut.ts";
import type { Definitions, SchemaObject } from "../../formats/json-schema/schema.ts";
import type { ListedTool, Tool } from "../../catalog/tool.ts";
import { flattener, offerFields, type Flatten } from "../../formats/json-schema/flatten.ts";
import { addNote, reword, type Wording } from "./keywords.ts";
import { outline, type OutlineOptions } from "./outline.ts";

export { inlineSchema } from "./inline.ts";

export interface ListingOptions extends OutlineOptions {
  /** About how long the tool may be, as JSON. */
  maxChars: number;
  /** Keep only the first sentence of each description. */
  brief?: boolean;
}

const BRIEF_DESCRIPTION = 200;

/** In a hand-written tool, what looks like markup is the operator's own words. */
export const wordingOf = (tool: Tool): Wording => (tool.operation === undefined ? "verbatim" : "whole");

/** A tool as clients see it. Its schema is one that every client takes, and allows all that `tool.input` does. */
export function listTool(
  tool: Tool,
  definitions: Definitions,
  { maxChars, brief, ...options }: ListingOptions,
): ListedTool {
  const wording = brief ? "brief" : wordingOf(tool);
  const longest = Math.max(BRIEF_DESCRIPTION, Math.floor(maxChars / 2));
  const description = cutAtWord(reword(tool.description, wording, BRIEF_DESCRIPTION), longest);
  const listed: ListedTool = {
    name: tool.name,
    ...(tool.title !== undefined && { title: tool.title }),
    description: description || (tool.operation ?? tool.name),
    inputSchema: { type: "object" },
    ...(tool.output.schema && { outputSchema: tool.output.schema }),
    annotations: tool.annotations,
  };
  const flatten = flattener(definitions);
  const room = maxChars - JSON.stringify(listed).length;
  const input = outline(plainObject(flatten(tool.input), flatten), flatten, room, wording, options);
  listed.inputSchema = { ...input, type: "object", properties: input.properties ?? {} };
  return listed;
}

/** Clients refuse a union or an `enum` at the root, so a union's fields are offered side by side. */
function plainObject(root: SchemaObject, flatten: Flatten): SchemaObject {
  const { anyOf, enum: _choices, const: _only, ...rest } = root;
  const branches = (anyOf ?? []).map(flatten);
  const object = offerFields({ type: "object", ...rest }, branches);
  const needs = new Set(branches.map((branch) => branch.required?.join(" and ") ?? ""));
  if (needs.size > 0 && !needs.has("")) addNote(object, `Give ${[...needs].join(", or ")}.`);
  return object;
}

import { TABLES } from "../../catalog/storage/manifest.ts";
import { type Described, describePart, describeTool } from "../../discovery/describe/describe.ts";
import { definitionRef } from "../../formats/json-schema/schema.ts";
import { shorten } from "../../formats/json/shorten.ts";
import { allowsTool } from "../../policy/rules.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { ToolError, unknownTool } from "../../runtime/core/tool-error.ts";
import { resolve } from "../../runtime/stages/resolve.ts";
import { type Rendered, textBlock, withNotes } from "../render/result.ts";

const LONGEST_PART = 1000;

/** Answers `describe_tool`. */
export async function describe(context: RequestContext, name: string, part?: string): Promise<Rendered> {
  const { server, tool, caller } = await resolve(context, name);
  if (!allowsTool(caller.rules, tool.name, tool.annotations.readOnlyHint)) throw unknownTool(name);
  const described: Described = { tool: { ...tool, name }, definitions: await server.definitions() };
  const returns = await server.read<string>("returns", tool.name);
  if (returns) {
    const definitions = await server.definitions(TABLES.results);
    described.result = { schema: { $ref: definitionRef(returns) }, definitions };
  }
  if (part) return pieceOf(described, part.slice(0, LONGEST_PART));

  const { text, cuts } = shorten(describeTool(described), tool.output.maxOutputChars);
  const note = `Shortened to fit: ${cuts.join("; ")}. Ask for part "description", "inputSchema" or "returns".`;
  return { content: withNotes(textBlock(text), cuts.length > 0 ? [note] : []) };
}

/** A part that is over the tool's limit, such as an enum of thousands, comes as `part`, `part:2` and so on. */
function pieceOf(described: Described, asked: string): Rendered {
  const [, part = asked, number = "1"] = /^(.+):([1-9]\d*)$/.exec(asked) ?? [];
  const text = describePart(described, part);
  if (typeof text !== "string") throw new ToolError("invalid", text.fault);
  const pieces = text.match(new RegExp(`[^]{1,${described.tool.output.maxOutputChars}}`, "gu")) ?? [""];
  const piece = pieces[Number(number) - 1];
  if (piece === undefined) throw new ToolError("invalid", `That part ends with piece ${pieces.length}.`);
  const next = `The text goes on: ask for part ${JSON.stringify(`${part}:${Number(number) + 1}`)}.`;
  return { content: withNotes(textBlock(piece), Number(number) < pieces.length ? [next] : []) };
}

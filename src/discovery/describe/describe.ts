import { isPaged, type Tool } from "../../catalog/tool.ts";
import { flattener, withBranchFields } from "../../formats/json-schema/flatten.ts";
import type { Definitions, Schema, SchemaObject } from "../../formats/json-schema/schema.ts";
import { choices } from "../../formats/json-schema/wording.ts";
import { own } from "../../formats/json/objects.ts";
import { excerpt } from "../../formats/json/path.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import { flatInput } from "../arguments/flat-input.ts";
import { groupsOf } from "../arguments/groups.ts";
import { reword } from "../listing/keywords.ts";
import { outline, type OutlineOptions } from "../listing/outline.ts";
import { listTool, wordingOf } from "../listing/tool.ts";
import { argumentsSignature } from "../signature/arguments.ts";
import { pagedResult } from "../signature/notation.ts";
import { resultSignature } from "../signature/result.ts";
import { followPart, type Reached } from "./part.ts";

export interface Described {
  tool: Tool;
  definitions: Definitions;
  result?: { schema: Schema; definitions: Definitions };
}

/** These parts are not arguments. An argument of such a name is asked for under `inputSchema`. */
const OWN_PART = /^(description|returns|inputSchema)(?:\.|$)/;
const RESULT_CHARS = 1200;
const SIGNATURE_SHARE = 0.3;
/** Shares of the room to try in turn. Each cut adds a note, so the length is known only afterwards. */
const SHRINKING = [1, 0.7, 0.4, 0.1];

const cutNote = (part: string): string => `(Cut: ask for part ${JSON.stringify(part)}.)`;

/** The whole tool. One that does not fit shows its arguments to one level, and all levels as a signature. */
export function describeTool({ tool, definitions, result }: Described): object {
  const limit = tool.output.maxOutputChars;
  const flatten = flattener(definitions);
  const returns = result && !tool.output.schema && returnsOf(tool, result, Math.min(RESULT_CHARS, limit / 8));
  let isCut = false;
  const noteFor = (path: string) => {
    isCut = true;
    return cutNote(path === "" ? "inputSchema" : OWN_PART.test(path) ? `inputSchema.${path}` : path);
  };
  const withSchema = (extra: object, share: number, options: OutlineOptions) => {
    const maxChars = share * (limit - JSON.stringify(extra).length);
    const listed = listTool(tool, definitions, { maxChars, ...options });
    const isWhole = listed.description.length >= reword(tool.description, wordingOf(tool), 0).length;
    return {
      ...listed,
      ...(!isWhole && { description: `${listed.description} ${cutNote("description")}` }),
      ...extra,
    };
  };

  const extra = { operation: tool.operation, returns: pagedResult(returns || undefined, isPaged(tool)) };
  const whole = withSchema(extra, 1, { noteFor });
  if (!isCut && fits(whole, limit)) return whole;
  const signature = argumentsSignature(flatInput(tool.input, flatten), flatten, limit * SIGNATURE_SHARE);
  const levels = groupsOf(tool.input, flatten).size > 0 ? 2 : 1;
  return shrunk(limit, (share) => withSchema({ signature, ...extra }, share, { noteFor, levels }));
}

/** One part, with nothing cut from its own level, even if that passes the tool's limit. */
export function describePart(
  { tool, definitions, result }: Described,
  part: string,
): string | { fault: string } {
  const limit = tool.output.maxOutputChars;
  const [prefix = "", ownPart] = OWN_PART.exec(part) ?? [];
  const path = part.slice(prefix.length);
  if (part === "description") return reword(tool.description, wordingOf(tool), 0);
  if (ownPart === "returns") {
    if (!result) return { fault: "The API does not say what this tool returns. Call it to see." };
    const reached = followPart(result.schema, path, flattener(result.definitions));
    if (reached.rest) return noSuchPart(reached, result.definitions);
    return returnsOf(tool, { ...result, schema: reached.schema }, Infinity) || "string";
  }

  const flatten = flattener(definitions);
  const asked = ownPart === "inputSchema" ? path : part;
  const isNested = asked === "" || own(tool.input.properties, asked.split(".")[0] ?? "");
  const reached = followPart(isNested ? tool.input : flatInput(tool.input, flatten), asked, flatten);
  if (reached.rest) return noSuchPart(reached, definitions);
  const noteFor = (inner: string) => cutNote(`${part}.${inner}`);
  const options = { noteFor, keepsTopLevel: true };
  const schemaIn = (share: number): SchemaObject =>
    outline(flatten(reached.schema), flatten, share * limit, wordingOf(tool), options);
  return JSON.stringify(shrunk(limit, schemaIn));
}

const returnsOf = (tool: Tool, { schema, definitions }: Required<Described>["result"], maxChars: number) =>
  resultSignature(schema, flattener(definitions), { maxChars, isDetailed: true, hidden: tool.output.redact });

const fits = (value: object, limit: number): boolean => JSON.stringify(value).length <= limit;

function shrunk(limit: number, make: (share: number) => object): object {
  let made = {};
  for (const share of SHRINKING) if (fits((made = make(share)), limit)) break;
  return made;
}

function noSuchPart({ schema, rest }: Reached, definitions: Definitions): { fault: string } {
  const names = Object.keys(withBranchFields(schema, flattener(definitions)).properties ?? {});
  const [name = ""] = rest.split(".");
  const advice = didYouMean(name, names) || (names.length > 0 ? ` There are: ${choices(names)}.` : "");
  return { fault: `There is no part ${JSON.stringify(excerpt(name))} there.${advice}` };
}

import { CONFIRMATION_ARGUMENT, isPaged, type Tool } from "../../catalog/tool.ts";
import { flatInput } from "../../discovery/arguments/flat-input.ts";
import { groupsOf, groupsWith } from "../../discovery/arguments/groups.ts";
import type { HitRecord } from "../../discovery/search/format.ts";
import { wordsOf } from "../../discovery/search/words.ts";
import { argumentsSignature } from "../../discovery/signature/arguments.ts";
import { resultSignature } from "../../discovery/signature/result.ts";
import { type Flatten, flattener } from "../../formats/json-schema/flatten.ts";
import type { Schema } from "../../formats/json-schema/schema.ts";
import type { CompiledTool, Table } from "../types/compiled.ts";
import { remember } from "./remember.ts";
import { ResultSchemas } from "./result-schemas.ts";
import { selectedSchema } from "./selected.ts";

/** The room in a hit, in characters: for the best hit's arguments and result, and for the others' arguments. */
const ROOM = { arguments: 240, result: 136, briefArguments: 26 };

/** The tables `hits`, `shapes`, `returns` and `results` of src/discovery/search/format.ts. */
export function signatureTables(tools: CompiledTool[], summaries: string[], flatten: Flatten) {
  const results = new ResultSchemas();
  const flattenResult = flattener((name) => results.definitions.get(name));
  const declared = tools.map(({ result }) => (result ? results.reduce(result()) : true));
  results.complete();

  const hits: Table = new Map();
  const returns: Table = new Map();
  const shapeNumbers = new Map<string, number>();
  const knownShapes = new Map<string, string>();
  tools.forEach(({ tool }, number) => {
    const schema = returnedBy(tool, declared[number] ?? true, flattenResult);
    const name = schema === true ? "" : results.add(schema);
    if (name) returns.set(tool.name, name);
    const hidden = tool.output.redact;
    const shape = remember(knownShapes, `${name} ${hidden}`, () =>
      resultSignature(schema, flattenResult, { maxChars: ROOM.result, hidden }),
    );
    const input = flatInput(tool.input, flatten);
    const isMinor = minorArgumentsOf(tool, flatten);
    const brief = argumentsSignature(input, flatten, ROOM.briefArguments, isMinor);
    const full = argumentsSignature(input, flatten, ROOM.arguments, isMinor);
    hits.set(String(number), [
      summaryBeyond(tool.name, summaries[number] ?? ""),
      brief,
      full === brief ? "" : full,
      remember(shapeNumbers, shape, () => shapeNumbers.size),
      isPaged(tool) ? 1 : 0,
    ] satisfies HitRecord);
  });
  const shapes: Table = new Map([...shapeNumbers].map(([shape, number]) => [String(number), shape]));
  return { hits, shapes, returns, results: results.definitions };
}

function returnedBy({ output }: Tool, response: Schema, flatten: Flatten): Schema {
  if (output.schema) return output.schema;
  return output.select ? selectedSchema(output.select, response, flatten) : response;
}

/** Optional headers are mostly the same for every tool, and a guard asks for its confirmation by itself. */
function minorArgumentsOf({ input, confirm }: Tool, flatten: Flatten): (name: string) => boolean {
  const groups = groupsOf(input, flatten);
  return (name) =>
    (confirm && name === CONFIRMATION_ARGUMENT) ||
    /^(?:header|cookie)/.test(groupsWith(name, groups)[0] ?? "");
}

/** Nothing, if the name has all of its words. */
function summaryBeyond(name: string, summary: string): string {
  const named = new Set(["a", "an", "the", ...wordsOf(name)]);
  return wordsOf(summary).every((word) => named.has(word)) ? "" : summary.replace(/\.$/, "");
}

import { CONFIRMATION_ARGUMENT, isPaged, type Tool } from "../../catalog/tool.ts";
import { flatInput } from "../../discovery/arguments/flat-input.ts";
import { groupsOf, groupsWith } from "../../discovery/arguments/groups.ts";
import { type Action, verbOf } from "../../discovery/search/actions.ts";
import type { HitRecord } from "../../discovery/search/format.ts";
import { termsNamedIn } from "../../discovery/search/named.ts";
import { setOf, termOf, wordsOf } from "../../discovery/search/words.ts";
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
/** Of what a write returns, a task seldom needs more than the id. */
const WRITE_RESULT_ROOM = 56;
const LINKING_WORDS = setOf("a an the of s for from in to on by");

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
    const maxChars = tool.annotations.readOnlyHint || tool.isLikelyRead ? ROOM.result : WRITE_RESULT_ROOM;
    const shape = remember(knownShapes, `${name} ${maxChars} ${hidden}`, () =>
      resultSignature(schema, flattenResult, { maxChars, hidden }),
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

/** Nothing, if the name says all of it, as `repoEditPullRequest` does of "Update a repository's pull request". */
function summaryBeyond(name: string, summary: string): string {
  const isNamed = termsNamedIn(name);
  const actions = new Set(wordsOf(name).map(plainActionOf));
  const isTold = (word: string) => {
    const action = plainActionOf(word);
    return LINKING_WORDS.has(word) || isNamed(termOf(word)) || (action !== undefined && actions.has(action));
  };
  return wordsOf(summary).every(isTold) ? "" : summary.replace(/\.$/, "");
}

/** "List" counts as "get", since the signature already shows whether a read gives one thing or many. */
function plainActionOf(word: string): Action | undefined {
  const verb = verbOf(word);
  return verb?.plain ? (verb.action === "list" ? "get" : verb.action) : undefined;
}

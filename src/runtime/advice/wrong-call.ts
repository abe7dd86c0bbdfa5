import { flatInput } from "../../discovery/arguments/flat-input.ts";
import { toolsLike } from "../../discovery/search/guess.ts";
import { argumentsSignature } from "../../discovery/signature/arguments.ts";
import { flattener } from "../../formats/json-schema/flatten.ts";
import { excerpt } from "../../formats/json/path.ts";
import type { RequestContext } from "../core/context.ts";
import { searchIndexesOf } from "../core/search-indexes.ts";
import { resolve } from "../stages/resolve.ts";

/** What follows the error of a call that was written wrongly, so that the next try needs no search. */

const SIGNATURE_CHARS = 400;

/** The tools that this caller may have meant by each of `names` that is no tool. */
export async function adviceOnNames(context: RequestContext, names: string[]): Promise<string> {
  const indexes = searchIndexesOf(context);
  const lines = await Promise.all(
    names.map(async (name, index) => {
      const hits = await toolsLike(name, indexes);
      if (hits.length > 0)
        return `\n${index > 0 ? `${JSON.stringify(excerpt(name))} is unknown too. ` : ""}Nearest: ${JSON.stringify(hits)}`;
      return index === 0 && context.endpoint.info.listing === "search"
        ? " Find its name with search_tools."
        : "";
    }),
  );
  return lines.join("");
}

/** The signature of a tool that has just refused its arguments, and so is one that the caller may use. */
export async function adviceOnArguments(context: RequestContext, name: string): Promise<string> {
  const { server, tool } = await resolve(context, name);
  const flatten = flattener(await server.definitions());
  return `\nIt takes ${argumentsSignature(flatInput(tool.input, flatten), flatten, SIGNATURE_CHARS)}`;
}

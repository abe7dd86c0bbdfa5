import {
  describedTool,
  DIRECTORY_TABLE,
  type DirectoryEntry,
  estimateTokens,
  traitsOf,
} from "../../discovery/listing/directory.ts";
import { firstSentence } from "../../formats/text/prose.ts";
import { WHOLE } from "../../catalog/storage/manifest.ts";
import type { Table } from "../types/compiled.ts";
import type { ListedServer } from "./listing-mode.ts";

const SUMMARY_CHARS = 100;
/**
 * Above this, token costs are not estimated in the build. The console works one out when its tool is opened.
 */
const MOST_TOOLS_DESCRIBED = 3000;

export function buildDirectory({ tools, listed, definitions }: ListedServer): Record<string, Table> {
  const listedByName = new Map(listed.map((tool) => [tool.name, tool]));
  const mayDescribe = tools.length <= MOST_TOOLS_DESCRIBED;

  const chosenFirst = tools.toSorted((a, b) => Number(b.chosen) - Number(a.chosen));
  const entries = chosenFirst.map(({ tool, chosen, summary }): DirectoryEntry => {
    const line = firstSentence((!chosen && summary) || tool.description, SUMMARY_CHARS);
    const seen =
      listedByName.get(tool.name) ?? (mayDescribe && describedTool(tool, (name) => definitions.get(name)));
    return seen ? [tool.name, line, traitsOf(tool), estimateTokens(seen)] : [tool.name, line, traitsOf(tool)];
  });
  return { [DIRECTORY_TABLE]: new Map([[WHOLE, entries]]) };
}

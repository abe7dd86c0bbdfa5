import { LISTED_SCRIPT_TOOLS } from "../../discovery/listing/script-tools.ts";
import { SEARCH_TOOLS, searchToolsFor } from "../../discovery/listing/search-tools.ts";
import type { ListedTool } from "../../catalog/tool.ts";
import type { CompiledServer } from "../types/compiled.ts";
import { listAll } from "./listing.ts";
import { overviewOf } from "./overview.ts";
import type { Problems } from "../source/problems.ts";
import { countTokens } from "./tokens.ts";

const AUTO_MAX_TOOLS = 64;
const AUTO_MAX_TOKENS = 15_000;

/** A compiled server whose listing mode has been chosen. */
export interface ListedServer extends CompiledServer {
  listing: "full" | "search";
  /** In search mode, only the operator's chosen tools. */
  listed: ListedTool[];
}

/** What `tools/list` gives the owner. */
export const toolList = ({ info, listing, listed }: ListedServer): ListedTool[] => [
  ...listed,
  ...(listing === "search" ? searchToolsFor(info.subject) : []),
  ...(info.scripts ? LISTED_SCRIPT_TOOLS : []),
];

export const tokensOf = (tools: ListedTool | ListedTool[]): Promise<number> =>
  countTokens(JSON.stringify(tools));

/** A token is at least a byte, so a short listing needs no counting. */
const costsOver = async (tools: ListedTool[], limit: number): Promise<boolean> =>
  Buffer.byteLength(JSON.stringify(tools)) > limit && (await tokensOf(tools)) > limit;

export async function chooseListing(server: CompiledServer, problems: Problems): Promise<ListedServer> {
  const chosen = server.tools.filter((tool) => tool.chosen);
  const mayHide = server.listing === "auto" && chosen.length < server.tools.length;
  const full =
    server.listing === "search" || (mayHide && server.tools.length > AUTO_MAX_TOOLS)
      ? undefined
      : listAll(server);
  const offered: ListedServer =
    full && !(mayHide && (await costsOver(full, AUTO_MAX_TOKENS)))
      ? { ...server, listing: "full", listed: full }
      : {
          ...server,
          info: { ...server.info, ...overviewOf(server) },
          listing: "search",
          listed: listAll({ ...server, tools: chosen }),
        };

  for (const { name } of offered.listing === "search" ? offered.listed : []) {
    if (SEARCH_TOOLS.some((tool) => tool.name === name))
      problems.error(
        { file: server.file, line: 1 },
        `"${name}" is one of search mode's own tools. Give yours another name.`,
      );
  }
  if (server.scripts === false) offered.info = { ...offered.info, scripts: false };
  if (server.scripts ?? offered.listing === "search") {
    offered.info = { ...offered.info, scripts: true };
    for (const { name } of LISTED_SCRIPT_TOOLS.filter((own) =>
      server.tools.some(({ tool }) => tool.name === own.name),
    ))
      problems.error(
        { file: server.file, line: 1 },
        `"${name}" is the tool that runs scripts. Give yours another name, or set scripts: false.`,
      );
  }
  if (server.maxListTokens && (await costsOver(toolList(offered), server.maxListTokens.limit))) {
    const cost = `The tool list costs ${await tokensOf(toolList(offered))} tokens, over maxListTokens (${server.maxListTokens.limit}).`;
    problems.error(server.maxListTokens.place, `${cost} Expose less, or set listing: search.`);
  }
  return offered;
}

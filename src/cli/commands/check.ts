import { counted } from "../../formats/text/format.ts";
import { buildProject } from "../../compiler/build.ts";
import { listAll } from "../../compiler/tables/listing.ts";
import { type ListedServer, tokensOf, toolList } from "../../compiler/tables/listing-mode.ts";
import { inferredHintLines } from "../project/inferred-hints.ts";
import { pagingFacts, pagingLines } from "../project/paging.ts";
import { printProblems } from "../project/problems.ts";
import { warnOfIpAddresses, warnOfUnmatchedFields } from "../project/warnings.ts";
import { buildFailure, summaryOf } from "../project/compile.ts";
import { capped, oneLine, paint, printJson, withProgress } from "../terminal/output.ts";
import { warnOfUnset } from "../env/unset.ts";
import { localVars, type VarSources } from "../env/vars.ts";

const COSTLIEST_SHOWN = 3;
/** Counting tokens is slow, so only the tools with the longest text are counted. */
const LONGEST_COUNTED = 50;

export async function check(options: VarSources & { json?: boolean }): Promise<void> {
  const built = await withProgress("Building…", () => buildProject(options.project));
  warnOfUnset(built, await localVars(options, built));
  warnOfUnmatchedFields(options.project, built);
  warnOfIpAddresses(built);

  if (options.json) {
    printJson({ servers: await Promise.all(built.servers.map(factsOf)), problems: built.problems.all });
    if (!built.files) process.exitCode = 1;
    return;
  }
  for (const server of built.servers)
    console.log(await withProgress("Counting tokens…", () => describe(server)));
  printProblems(options.project, built.problems.all, process.stdout);
  if (!built.files) throw buildFailure(built);
  console.log(`${paint("green", "No errors")}, ${counted(built.problems.all.length, "warning")}.`);
}

async function factsOf(server: ListedServer) {
  return {
    name: server.info.name,
    listing: server.listing,
    operations: server.operationCount,
    toolCount: server.tools.length,
    tokens: await tokensOf(toolList(server)),
    skipped: server.skipped,
    judged: server.judged,
    likelyReads: server.likelyReads,
    paging: pagingFacts(server.tools),
  };
}

async function describe(server: ListedServer): Promise<string> {
  const { name, listing, tokens, skipped } = await factsOf(server);
  const lines = [
    `The tool list costs ${counted(tokens, "token")}.`,
    `Costliest tools${listing === "search" ? ", once found" : ""}: ${await costliestOf(server)}.`,
    ...capped(skipped.map(({ operation, reason }) => oneLine(`Skipped ${operation}: ${reason}`))),
    ...pagingLines(pagingFacts(server.tools)),
    ...inferredHintLines(server.judged),
  ];
  return `${paint("bold", name)}: ${summaryOf(server)}\n${lines.map((line) => `  ${line}\n`).join("")}`;
}

async function costliestOf(server: ListedServer): Promise<string> {
  const longest = (server.listing === "full" ? server.listed : listAll(server))
    .map((tool) => ({ tool, length: JSON.stringify(tool).length }))
    .sort((a, b) => b.length - a.length)
    .slice(0, LONGEST_COUNTED);
  const costs = await Promise.all(
    longest.map(async ({ tool }) => ({ name: tool.name, tokens: await tokensOf(tool) })),
  );
  return costs
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, COSTLIEST_SHOWN)
    .map(({ name, tokens }) => `${name} (${tokens.toLocaleString("en")})`)
    .join(", ");
}

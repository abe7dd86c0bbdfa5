import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compileProject } from "../../src/compiler/project.ts";
import { buildSearchTables } from "../../src/compiler/search/index.ts";
import { countTokens } from "../../src/compiler/tables/tokens.ts";
import { answerNeeds } from "../../src/discovery/search/answer.ts";
import { packageFolder } from "../on-demand.ts";
import { withDocument } from "./project.ts";

const GROUPS = ["core", "tuning", "held-out", "blind"];

interface QuerySet {
  package: Parameters<typeof packageFolder>[0];
  file: string;
  queries: { query: string; answers: string[] }[];
}

interface Outcome {
  /** Of the first right answer, from 1; Infinity if none is among the hits. */
  place: number;
  tokens: number;
}

async function outcomesOf(set: QuerySet): Promise<Outcome[]> {
  const { servers, problems } = await withDocument(
    join(packageFolder(set.package), set.file),
    compileProject,
  );
  const [server] = servers;
  if (!server) throw new Error(`${set.file} did not build: ${JSON.stringify(problems.all)}`);
  const tables = buildSearchTables(server);
  const read = async <T>(table: string, key: string) => tables[table]?.get(key) as T | undefined;
  const operations = new Map(server.tools.map(({ tool }) => [tool.name, tool.operation]));
  return Promise.all(
    set.queries.map(async ({ query, answers }) => {
      const { hits } = await answerNeeds([query], [{ read, mayCall: () => true }]);
      return {
        place: hits.findIndex(({ name }) => answers.includes(operations.get(name) ?? "")) + 1 || Infinity,
        tokens: await countTokens(JSON.stringify({ tools: hits })),
      };
    }),
  );
}

function printRow(name: string, outcomes: Outcome[]): void {
  const { length } = outcomes;
  const share = (top: number) =>
    ((100 * outcomes.filter(({ place }) => place <= top).length) / length).toFixed(1);
  const tokens = outcomes.reduce((sum, outcome) => sum + outcome.tokens, 0) / length;
  console.log(`| ${name} | ${length} | ${share(1)}% | ${share(5)}% | ${Math.round(tokens)} |`);
}

export async function printHitRates(showsMisses: boolean): Promise<void> {
  console.log("| API | Queries | First | Top five | Tokens |\n| --- | --- | --- | --- | --- |");
  const misses: string[] = [];
  const everything: Outcome[] = [];
  for (const group of GROUPS) {
    const text = readFileSync(join(import.meta.dirname, `queries/${group}.json`), "utf8");
    const all: Outcome[] = [];
    for (const set of (JSON.parse(text) as { sets: QuerySet[] }).sets) {
      const outcomes = await outcomesOf(set);
      const api = set.file.replace(/^\w+\/|\.json$/g, "");
      printRow(api, outcomes);
      all.push(...outcomes);
      misses.push(
        ...set.queries
          .filter((_, at) => (outcomes[at]?.place ?? 0) > 5)
          .map(({ query }) => `${api}: ${query}`),
      );
    }
    printRow(`**${group}**`, all);
    everything.push(...all);
  }
  printRow("**all**", everything);
  if (showsMisses) console.log(`\n${misses.join("\n")}`);
}

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compileProject } from "../../src/compiler/project.ts";
import { buildSearchTables } from "../../src/compiler/search/index.ts";
import { searchTools } from "../../src/discovery/search/search.ts";
import { packageFolder } from "../on-demand.ts";
import { withDocument } from "./project.ts";

const GROUPS = ["core", "tuning", "held-out", "blind"];

interface QuerySet {
  package: Parameters<typeof packageFolder>[0];
  file: string;
  queries: { query: string; answers: string[] }[];
}

/** For each query, the place of the first right answer, from 1; Infinity if none is among the hits. */
async function placesOf(set: QuerySet): Promise<number[]> {
  const { servers, problems } = await withDocument(
    join(packageFolder(set.package), set.file),
    compileProject,
  );
  const [server] = servers;
  if (!server) throw new Error(`${set.file} did not build: ${JSON.stringify(problems.all)}`);
  const tables = buildSearchTables(server);
  const read = async <T>(table: string, key: string) => tables[table]?.get(key) as T | undefined;
  return Promise.all(
    set.queries.map(async ({ query, answers }) => {
      const hits = await searchTools(query, read, () => true);
      return hits.findIndex(({ operation = "" }) => answers.includes(operation)) + 1 || Infinity;
    }),
  );
}

function printRow(name: string, places: number[]): void {
  const share = (top: number) => (100 * places.filter((place) => place <= top).length) / places.length;
  console.log(`| ${name} | ${places.length} | ${share(1).toFixed(1)}% | ${share(5).toFixed(1)}% |`);
}

export async function printHitRates(showsMisses: boolean): Promise<void> {
  console.log("| API | Queries | First | Top five |\n| --- | --- | --- | --- |");
  const misses: string[] = [];
  for (const group of GROUPS) {
    const text = readFileSync(join(import.meta.dirname, `queries/${group}.json`), "utf8");
    const all: number[] = [];
    for (const set of (JSON.parse(text) as { sets: QuerySet[] }).sets) {
      const places = await placesOf(set);
      const api = set.file.replace(/^\w+\/|\.json$/g, "");
      printRow(api, places);
      all.push(...places);
      misses.push(
        ...set.queries.filter((_, at) => (places[at] ?? 0) > 5).map(({ query }) => `${api}: ${query}`),
      );
    }
    printRow(`**${group}**`, all);
  }
  if (showsMisses) console.log(`\n${misses.join("\n")}`);
}

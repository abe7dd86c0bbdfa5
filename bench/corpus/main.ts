import { Command, InvalidArgumentError } from "commander";
import { buildDocument } from "./build.ts";
import { corpusDocuments } from "./documents.ts";
import { measureGraph } from "./graph.ts";
import { PagingTally } from "./paging.ts";
import { Tally } from "./tally.ts";

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

const command = new Command("npm run corpus --")
  .description("Builds public OpenAPI documents and checks every tool against the rules of MCP clients.")
  .option("--filter <text>", "only documents with this in their name", "")
  .option("--sample <count>", "only this many, evenly spread", count)
  .option("--examples <count>", "places to show for each kind of trouble", count, 3)
  .option("--graph", "instead, build Microsoft Graph and serve it in workerd")
  .parse();
const options = command.opts<{ filter: string; sample?: number; examples: number; graph?: true }>();

async function checkCorpus({ filter, sample = Infinity, examples }: typeof options): Promise<void> {
  const matching = corpusDocuments().filter(({ name }) => name.includes(filter));
  if (matching.length === 0) command.error(`No document has "${filter}" in its name.`);
  const documents = matching.filter(
    (_, index) => (index * Math.min(sample, matching.length)) % matching.length < sample,
  );

  const tally = new Tally();
  const paging = new PagingTally();
  for (const [index, document] of documents.entries()) {
    if (index % 250 === 0) console.error(`${index} of ${documents.length} documents`);
    try {
      const build = await buildDocument(document);
      tally.add(document.name, build);
      paging.add(document, build);
    } catch (error) {
      tally.fail(document.name, error instanceof Error ? (error.stack ?? error.message) : String(error));
    }
  }
  tally.print(examples);
  paging.print();
  process.exitCode = tally.meetsTargets ? 0 : 1;
}

await (options.graph ? measureGraph() : checkCorpus(options));

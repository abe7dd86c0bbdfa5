import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { corpusDocuments, type CorpusDocument } from "../documents.ts";
import { operationsOf, planCall } from "./calls.ts";
import { judge, type Outcome } from "./judge.ts";
import { NoArguments, type Node } from "./document.ts";
import { Random } from "./random.ts";
import { startRecorder, type Subject } from "./recorder.ts";

const DOCUMENTS_PER_VENDOR = 3;
const OPERATIONS_PER_DOCUMENT = 12;
const DOCUMENTS_PER_WORKER = 60;
const SHOWN_PER_KIND = 20;

const { values: options } = parseArgs({
  options: { filter: { type: "string", default: "" }, seed: { type: "string", default: "1" } },
});

const outcomes = new Map<string, (Outcome & { place: string })[]>();
function record(place: string, outcome: Outcome): void {
  const kind = `${outcome.verdict}${outcome.reason ? `: ${outcome.reason}` : ""}`;
  if (!outcomes.get(kind)?.push({ ...outcome, place })) outcomes.set(kind, [{ ...outcome, place }]);
}

/** A few from each vendor, since three vendors wrote most of the directory. */
function sampleDocuments(): CorpusDocument[] {
  const directory = corpusDocuments().filter(({ name }) => name.startsWith("openapi-directory/"));
  const byVendor = Map.groupBy(directory, ({ name }) => name.split("/")[1]);
  return [...byVendor]
    .flatMap(([vendor, all]) =>
      new Random(`${options.seed} ${vendor}`).shuffled(all).slice(0, DOCUMENTS_PER_VENDOR),
    )
    .filter(({ name }) => name.includes(options.filter));
}

async function prepare({ name, path }: CorpusDocument): Promise<Subject> {
  const document = JSON.parse(readFileSync(path, "utf8")) as Node;
  const random = new Random(`${options.seed} ${name}`);
  const calls = [];
  for (const place of random.shuffled(operationsOf(document)).slice(0, OPERATIONS_PER_DOCUMENT)) {
    try {
      calls.push(await planCall(document, place, random));
      place.operation.operationId = `sampled${calls.length - 1}`;
    } catch (error) {
      if (!(error instanceof NoArguments)) throw error;
      record(name, { verdict: "no arguments", reason: error.message });
    }
  }
  return { name, document, calls };
}

const documents = sampleDocuments();
for (let start = 0; start < documents.length; start += DOCUMENTS_PER_WORKER) {
  console.error(`${start} of ${documents.length} documents`);
  const prepared = await Promise.all(documents.slice(start, start + DOCUMENTS_PER_WORKER).map(prepare));
  const subjects = prepared.filter(({ calls }) => calls.length > 0);
  await using recorder = await startRecorder(subjects);
  for (const subject of subjects) {
    for await (const { call, ...observed } of recorder.observe(subject)) {
      record(
        `${subject.name} ${call.method.toUpperCase()} ${call.path}`,
        await judge(subject.document, call, observed),
      );
    }
  }
}

const all = [...outcomes.values()].flat();
console.log(`${documents.length} documents, ${all.length} operations, seed ${options.seed}`);
for (const [kind, found] of [...outcomes].toSorted(([a], [b]) => a.localeCompare(b))) {
  console.log(`${String(found.length).padStart(6)}  ${kind}`);
  const detailed = found.filter(({ detail }) => detail !== undefined);
  for (const { place, detail } of detailed.slice(0, SHOWN_PER_KIND))
    console.log(`        ${place}\n          ${detail}`);
}
process.exitCode = all.length === 0 || all.some(({ verdict }) => verdict === "unsettled") ? 1 : 0;

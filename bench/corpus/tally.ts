import { listAll } from "../../src/compiler/tables/listing.ts";
import type { DocumentBuild } from "./build.ts";
import { clientFaults } from "./client-rules.ts";

const TARGET_SHARE = 0.999;

/** What came of all the documents. */
export class Tally {
  readonly #counts = { documents: 0, empty: 0, built: 0, operations: 0, tools: 0, faulty: 0 };
  readonly #neededBaseUrl = { "no absolute server": 0, "only plain http": 0 };
  /** Where each kind of trouble was met. */
  readonly #troubles = new Map<string, string[]>();
  #slowest = { name: "", cpuSeconds: 0, megabytes: 0 };

  add(name: string, build: DocumentBuild): void {
    const counts = this.#counts;
    const [server] = build.servers;
    const error = build.problems.all.find(({ severity }) => severity === "error");
    if (error?.message === "The document has no operations.") {
      counts.documents++;
      counts.empty++;
      return;
    }
    if (!server || !build.files) return this.fail(name, error?.message ?? "no server");

    counts.documents++;
    counts.built++;
    counts.operations += server.operationCount;
    counts.tools += server.tools.length;
    if (build.neededBaseUrl) this.#neededBaseUrl[build.neededBaseUrl]++;
    for (const { operation, reason } of server.skipped)
      this.#note(`Skipped: ${reason}`, `${name} ${operation}`);
    for (const { tool, fault } of clientFaults(listAll(server))) {
      counts.faulty++;
      this.#note(`Against a client rule: ${fault}`, `${name} ${tool}`);
    }
    if (build.cpuSeconds > this.#slowest.cpuSeconds) {
      const bytes = build.files.values().reduce((sum, text) => sum + Buffer.byteLength(text), 0);
      this.#slowest = { name, cpuSeconds: build.cpuSeconds, megabytes: bytes / 1e6 };
    }
  }

  fail(name: string, cause: string): void {
    this.#counts.documents++;
    this.#note(`Not built: ${cause}`, name);
  }

  get meetsTargets(): boolean {
    const { documents, empty, built, operations, tools, faulty } = this.#counts;
    return built === documents - empty && tools >= operations * TARGET_SHARE && faulty === 0;
  }

  print(examplesEach: number): void {
    for (const [kind, places] of this.#troubles) {
      console.log(`${places.length} x ${kind}`);
      for (const place of places.slice(0, examplesEach)) console.log(`    ${place}`);
    }
    const { documents, empty, built, operations, tools, faulty } = this.#counts;
    const { name, cpuSeconds, megabytes } = this.#slowest;
    const rows = [
      ["Documents", documents],
      ["  with no operation", empty],
      ["  not built", documents - empty - built],
      ["  built", built],
      ...Object.entries(this.#neededBaseUrl).map(([why, count]) => [`    given api.baseUrl: ${why}`, count]),
      ["Operations of those built", operations],
      ["  became tools", `${tools} (${((100 * tools) / Math.max(operations, 1)).toFixed(3)}%)`],
      ["  against a client rule", faulty],
      [
        "Slowest build",
        `${cpuSeconds.toFixed(1)} s of CPU for a Worker of ${megabytes.toFixed(1)} MB: ${name}`,
      ],
      ["Peak memory", `${Math.round(process.resourceUsage().maxRSS / 1000)} MB`],
    ];
    console.log(`\n${rows.map(([label, value]) => `${String(label).padEnd(44)}${value}`).join("\n")}`);
  }

  #note(trouble: string, place: string): void {
    const kind = trouble.replace(/"[^"]*"/g, '"..."');
    const places = this.#troubles.get(kind) ?? [];
    places.push(place);
    this.#troubles.set(kind, places);
  }
}

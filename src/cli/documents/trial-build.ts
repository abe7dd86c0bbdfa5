import { readdirSync, rmSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { isObject } from "../../formats/json/objects.ts";
import type { Api } from "../../compiler/openapi/api.ts";
import { loadApi } from "../../compiler/openapi/load.ts";
import { type ListedServer, chooseListing } from "../../compiler/tables/listing-mode.ts";
import { Problems } from "../../compiler/source/problems.ts";
import { parseSource, readSource } from "../../compiler/source/read.ts";
import { valueAt } from "../../compiler/source/source.ts";
import { serverNameOf } from "../../compiler/source/spec-files.ts";
import { compileServer } from "../../compiler/spec/server.ts";
import { CliError } from "../terminal/error.ts";
import { scratchPath, writeFiles } from "../files/files.ts";
import { isRunning } from "../files/lock.ts";
import { printProblems } from "../project/problems.ts";
import { withProgress } from "../terminal/output.ts";

/** A fetched document in a scratch folder, so that it can be built before anything in the project changes. */
export class TrialBuild {
  readonly #projectDir: string;
  readonly #document: string;
  readonly #prefix: string;

  /** `document` is one of `files`. */
  constructor(projectDir: string, files: Map<string, string>, document: string) {
    const name = `new-${process.pid}`;
    const folder = scratchPath(projectDir, name);
    const remove = (each: string) => rmSync(join(dirname(folder), each), { recursive: true, force: true });
    process.on("exit", () => remove(name));
    // Remove the folders that killed processes left behind.
    for (const each of readdirSync(dirname(folder))) {
      const pid = /^new-(\d+)$/.exec(each)?.[1];
      if (each === name || (pid && !isRunning(Number(pid)))) remove(each);
    }
    writeFiles(folder, files);
    this.#projectDir = projectDir;
    this.#prefix = `.postern/${name}/`;
    this.#document = this.#prefix + document;
  }

  async api(): Promise<Api> {
    const problems = new Problems();
    const source = readSource(this.#projectDir, this.#document, problems);
    const api =
      source &&
      (await withProgress("Reading the document…", () =>
        loadApi(source, { projectDir: this.#projectDir, overlays: [], problems }),
      ));
    return api ?? this.#fail(problems);
  }

  /** Compiles this spec against the fetched document. */
  async server(file: string, text: string): Promise<ListedServer> {
    const problems = new Problems();
    const source = parseSource(file, text, problems);
    const api = valueAt(source?.data, ["api"]);
    if (isObject(api)) api.document = posix.relative(posix.dirname(file), this.#document);
    const server = await withProgress("Building…", async () => {
      const compiled =
        source && (await compileServer(serverNameOf(file), source, this.#projectDir, problems));
      return compiled && chooseListing(compiled, problems);
    });
    return server && problems.errorCount === 0 ? server : this.#fail(problems);
  }

  #fail(problems: Problems): never {
    printProblems(
      this.#projectDir,
      problems.all.filter(({ severity }) => severity === "error"),
    );
    throw new CliError("The document does not build, so nothing was written.");
  }
}

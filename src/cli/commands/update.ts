import { join, posix } from "node:path";
import { Problems } from "../../compiler/problems.ts";
import { compileProject } from "../../compiler/project.ts";
import { readSource } from "../../compiler/source/read.ts";
import { serverNameOf, specFilesOf } from "../../compiler/spec-files.ts";
import { type Changes, changesBetween, type ToolChange } from "../add/changes.ts";
import { locate } from "../add/download.ts";
import { gather } from "../add/gather.ts";
import { folderOf, layOut } from "../add/layout.ts";
import { Trial } from "../add/trial.ts";
import { CliError, reportError } from "../error.ts";
import { readUserFile, removeStrays, textIfExists, writeFiles } from "../files.ts";
import { specFileOf, stopOnErrors } from "../project.ts";
import { isInteractive, paint, printJson, printWarnings, table, withProgress } from "../terminal.ts";

interface Options {
  project: string;
  source?: string;
  header?: Record<string, string>;
  yes?: boolean;
  json?: boolean;
}

interface Target {
  file: string;
  document: string;
  source: URL;
}

export async function update(server: string | undefined, options: Options): Promise<void> {
  const { project } = options;
  const files = server === undefined ? specFilesOf(project) : [specFileOf(project, server)];
  const targets = files.flatMap((file) => targetOf(file, options) ?? []);
  if (targets.length === 0)
    throw new CliError(`There is nothing to fetch: no spec here has api.source, which "postern add" writes.`);
  if (targets.length > 1 && (options.source ?? options.header))
    throw new CliError("--source and --header are for one document. Name its server.");

  const servers = [];
  for (const target of targets) {
    try {
      servers.push(await updateOne(target, options));
    } catch (error) {
      // One API that is down does not hold up the others.
      reportError(error);
      process.exitCode = 1;
    }
  }
  if (options.json) printJson({ servers });
}

function targetOf(file: string, { project, source: given }: Options): Target | undefined {
  const problems = new Problems();
  const spec = readSource(project, file, problems);
  stopOnErrors(project, { problems });
  const [written, kept] = ["document", "source"].map((key) => spec?.textOf(["api", key]));
  const source = given ? locate(given, ".") : kept && locate(kept, join(project, "specs"));
  if (!written || !source) return undefined;
  const document = posix.join("specs", written.replaceAll("\\", "/"));
  if (document.startsWith("../") || posix.isAbsolute(written))
    throw new CliError(`The api.document of ${file} must be a relative path inside the project.`);
  return { file, document, source };
}

async function updateOne({ file, document, source }: Target, { project, header, yes, json }: Options) {
  const name = serverNameOf(file);
  const say = (text: string) => !json && console.log(text);
  const bundle = await gather(source, header);
  printWarnings([...bundle.notes]);
  const files = layOut(bundle, document);
  if ([...files].every(([path, text]) => textIfExists(join(project, path)) === text)) {
    say(`${paint("bold", name)} is up to date.`);
    return { name, added: [], removed: [], changed: [], written: false };
  }

  const after = await new Trial(project, files, document).server(file, readUserFile(join(project, file)));
  const [before] = (await withProgress("Comparing…", () => compileProject(project, [file]))).servers;
  const changes = changesBetween(before ?? { tools: [], definitions: new Map() }, after);
  say(`${paint("bold", name)}\n${describe(changes)}`);

  const written =
    yes ?? (isInteractive() && !json && (await (await import("../prompts.ts")).agrees(`Write ${document}?`)));
  if (written) {
    removeStrays(project, folderOf(document), files);
    writeFiles(project, files);
  }
  say(written ? `Wrote ${document}.` : "Nothing was written. Add --yes to take the new document.");
  return { name, ...changes, written };
}

function describe({ added, removed, changed }: Changes): string {
  const rows = (mark: string, tools: ToolChange[]) =>
    tools.map(({ name, operation = "", writes, parts }) => [
      `${mark} ${name}`,
      operation,
      writes ? "writes" : "reads",
      parts?.join(", ") ?? "",
    ]);
  return (
    table([...rows("appears ", added), ...rows("vanishes", removed), ...rows("changes ", changed)], "  ") ||
    "  The document differs, and no exposed tool does."
  );
}

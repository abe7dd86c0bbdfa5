import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { Problems } from "../../../compiler/source/problems.ts";
import { compileProject } from "../../../compiler/project.ts";
import { readSource } from "../../../compiler/source/read.ts";
import { serverNameOf, specFilesOf } from "../../../compiler/source/spec-files.ts";
import { changesBetween } from "./changes.ts";
import { describe } from "./describe.ts";
import { loginFor } from "./login.ts";
import { localVars, type VarSources } from "../../env/vars.ts";
import { locate } from "../../documents/download.ts";
import { gather } from "../../documents/gather.ts";
import { layOut } from "../../documents/layout.ts";
import { checkDownloadIsWhole, storeDocument } from "../../documents/store.ts";
import { TrialBuild } from "../../documents/trial-build.ts";
import { CliError, reportError } from "../../terminal/error.ts";
import { readUserFile, textIfExists } from "../../files/files.ts";
import { lock } from "../../files/lock.ts";
import { specFileOf, stopOnErrors } from "../../project/compile.ts";
import { isInteractive, paint, printJson, printWarnings, withProgress } from "../../terminal/output.ts";

interface Options extends VarSources {
  check?: boolean;
  source?: string;
  header?: Record<string, string>;
  yes?: boolean;
  json?: boolean;
}

/** A spec file, with its `api.document` and `api.source`. */
interface SpecReference {
  file: string;
  document: string;
  source?: string;
}

export async function update(server: string | undefined, options: Options): Promise<void> {
  const { project } = options;
  const wanted = server === undefined ? undefined : specFileOf(project, server);
  const readers = specFilesOf(project).flatMap((file) => readerOf(project, file) ?? []);
  // Several specs may serve one document, and a new version of it changes them all.
  const targets = [...Map.groupBy(readers, ({ document }) => document)].flatMap(([document, group]) => {
    const kept = group.find(({ source }) => source)?.source;
    const source = options.source
      ? locate(options.source, ".")
      : kept && locate(kept, join(project, "specs"));
    const files = group.map(({ file }) => file);
    return source && (wanted === undefined || files.includes(wanted)) ? { document, source, files } : [];
  });
  if (targets.length === 0)
    throw new CliError(`There is nothing to fetch: no spec here has api.source, which "postern add" writes.`);
  if (targets.length > 1 && (options.source ?? options.header))
    throw new CliError("--source and --header are for one document. Name its server.");

  const servers = [];
  for (const { document, source, files } of targets) {
    try {
      servers.push(...(await updateDocument(document, source, files, options)));
    } catch (error) {
      // One API that is down does not hold up the others.
      reportError(error);
      process.exitCode = 1;
    }
  }
  if (options.json) printJson({ servers });
}

function readerOf(projectDir: string, file: string): SpecReference | undefined {
  const problems = new Problems();
  const spec = readSource(projectDir, file, problems);
  stopOnErrors(projectDir, { problems });
  const [written, source] = ["document", "source"].map((key) => spec?.textOf(["api", key]));
  if (!written) return undefined;
  const document = relative(
    projectDir,
    resolve(projectDir, "specs", written.replaceAll("\\", "/")),
  ).replaceAll(sep, "/");
  if (document.startsWith("../") || isAbsolute(document))
    throw new CliError(`The api.document of ${file} is outside the project.`);
  return { file, document, source };
}

async function updateDocument(document: string, source: URL, specFiles: string[], options: Options) {
  const { project, header, yes, json, check } = options;
  const say = (text: string) => !json && console.log(text);
  const current = await withProgress("Building…", () => compileProject(project, specFiles));
  const vars = header ? {} : await localVars(options, current);
  const login = header
    ? { headers: header }
    : current.servers.map((server) => loginFor(source, server, vars)).find(Boolean);
  const bundle = await gather(source, login);
  await checkDownloadIsWhole(project, document, bundle);
  printWarnings([...bundle.notes]);
  const files = layOut(bundle, document);
  if ([...files].every(([path, text]) => textIfExists(join(project, path)) === text)) {
    const names = specFiles.map(serverNameOf);
    for (const name of names) say(`${paint("bold", name)} is up to date.`);
    return names.map((name) => ({ name, added: [], removed: [], changed: [], written: false }));
  }

  const trial = new TrialBuild(project, files, document);
  const { operations } = await trial.api();
  const writes = new Set(operations.filter(({ hints }) => !hints.readOnlyHint).map(({ label }) => label));
  const servers = [];
  for (const file of specFiles) {
    const after = await trial.server(file, readUserFile(join(project, file)));
    const before = current.servers.find((server) => server.file === file) ?? {
      tools: [],
      definitions: new Map(),
    };
    const changes = changesBetween(before, after, writes);
    if (check && Object.values(changes).some((tools) => tools.length > 0)) process.exitCode = 1;
    say(`${paint("bold", after.info.name)}\n${describe(changes)}`);
    servers.push({ name: after.info.name, ...changes });
  }

  const written =
    yes ??
    (isInteractive() &&
      !json &&
      !check &&
      (await (await import("../../terminal/prompts.ts")).askYesNo(`Write ${document}?`)));
  if (written) {
    const release = await lock(project, "update");
    storeDocument(project, document, files);
    release();
  }
  say(
    written
      ? `Wrote ${document}.`
      : `Nothing was written. ${check ? "Run it with --yes in place of --check" : "Add --yes"} to take the new document.`,
  );
  return servers.map((server) => ({ ...server, written }));
}

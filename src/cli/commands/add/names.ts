import { existsSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { valueAt } from "../../../compiler/source/source.ts";
import { serverNameOf, specFilesOf } from "../../../compiler/source/spec-files.ts";
import { CliError } from "../../terminal/error.ts";
import { filesUnder, textIfExists } from "../../files/files.ts";
import { slug } from "../../files/slug.ts";
import { allVars } from "../../env/vars.ts";
import { shown } from "../../documents/download.ts";
import type { ParsedFile } from "../../documents/parse.ts";
import { folderOf } from "../../documents/layout.ts";

/** Some clients put the server's name before each tool's, within 64 characters for both. */
const MAX_DEFAULT_LENGTH = 24;
const FILLER_WORDS =
  /['’]s\b|\b(?:the|official|spec|apis?|rest|restful|openapi|swagger|specification|documentation|reference|v\d+(?:\.\d+)*|\d+(?:\.\d+)+)\b/gi;

export function defaultName({ url, data }: ParsedFile): string {
  const candidates = [valueAt(data, ["info", "title"]), posix.parse(url.pathname).name];
  const names = candidates.map((each) =>
    slug(typeof each === "string" ? each.replace(FILLER_WORDS, " ") : "", Infinity),
  );
  const name = [...new Set((names.find(Boolean) ?? "api").split("-"))].join("-");
  return name.length > MAX_DEFAULT_LENGTH
    ? name.slice(0, MAX_DEFAULT_LENGTH + 1).replace(/-[^-]*$/, "")
    : name;
}

/**
 * Throws if `add` would overwrite something. A file that already has the right text is fine: the user put it there,
 * or an interrupted `add` did.
 */
export function checkNameIsFree(
  projectDir: string,
  name: string,
  document: string,
  files: Map<string, string>,
): void {
  const sameName = specFilesOf(projectDir).find(
    (file) => serverNameOf(file).toLowerCase() === name.toLowerCase(),
  );
  const taken =
    sameName ??
    [
      ...(existsSync(join(projectDir, document)) ? [document] : []),
      ...filesUnder(projectDir, folderOf(document)),
    ].find((path) => textIfExists(join(projectDir, path)) !== files.get(path));
  if (taken)
    throw new CliError(
      `${taken} already exists. Choose another name with --name, or fetch it again with "postern update".`,
    );
}

/**
 * Names that a new secret must not get. A document chooses its own title and its own server, so one called
 * "GitHub" must not be handed the GITHUB_TOKEN that is already here.
 */
export function envNamesInUse(projectDir: string, isNamedByUser: boolean): Set<string> {
  const specs = specFilesOf(projectDir).map((file) => textIfExists(join(projectDir, file)) ?? "");
  const inSpecs = specs.flatMap((text) => text.match(/(?<=(?:secrets|env)\.)[A-Z]\w*/g) ?? []);
  const local = isNamedByUser
    ? {}
    : { ...allVars({ project: projectDir, env: "" }), ...allVars({ project: projectDir }) };
  return new Set([...inSpecs, ...Object.keys(local)]);
}

/** The value of `api.source`. It gets committed, so a path is made relative and a URL loses its credentials. */
export function sourceToKeep(projectDir: string, start: URL): string {
  if (start.protocol === "file:")
    return relative(join(projectDir, "specs"), shown(start)).replaceAll(sep, "/");
  const url = new URL(start);
  const credentials = [...url.searchParams.keys()].filter((name) =>
    /token|key|secret|sig|auth|pass|credential|code/i.test(name),
  );
  for (const name of credentials) url.searchParams.delete(name);
  return url.href;
}

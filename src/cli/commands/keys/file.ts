import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Settings } from "../../../catalog/settings.ts";
import type { CompiledServer } from "../../../compiler/types/compiled.ts";
import { Problems } from "../../../compiler/source/problems.ts";
import { compileSettings, SETTINGS_FILE } from "../../../compiler/settings/settings.ts";
import { CliError } from "../../terminal/error.ts";
import { textIfExists } from "../../files/files.ts";
import { printProblems } from "../../project/problems.ts";
import { stopOnErrors } from "../../project/compile.ts";
import { replaceFiles } from "../../files/replace.ts";

/** Compiles only `postern.yaml`, because a key must be revocable while a spec is broken. */
export function readSettings(projectDir: string): Settings {
  const problems = new Problems();
  const settings = compileSettings(projectDir, undefined, problems);
  stopOnErrors(projectDir, { problems });
  return settings;
}

/**
 * Writes the edit only if the result compiles, and holds exactly the keys with these hashes.
 * With `servers`, rules are checked against them.
 */
export function editSettings(
  projectDir: string,
  edit: (text: string) => string,
  hashes: string[],
  servers?: CompiledServer[],
): void {
  const path = join(projectDir, SETTINGS_FILE);
  const text = edit(textIfExists(path) ?? "");
  const trial = mkdtempSync(join(tmpdir(), "postern-"));
  const problems = new Problems();
  try {
    writeFileSync(join(trial, SETTINGS_FILE), text);
    const { keys } = compileSettings(trial, servers, problems);
    const errors = problems.all
      .filter(({ severity }) => severity === "error")
      .map(({ message }) => message.replace(/^keys\[\d+\]\./, ""));
    if (errors.length === 0 && Object.keys(keys).join() !== hashes.join())
      errors.push("Its keys are written in a way that only you can edit.");
    if (errors.length > 0) throw new CliError(`${SETTINGS_FILE} was not changed. ${errors.join(" ")}`);
  } finally {
    rmSync(trial, { recursive: true });
  }
  replaceFiles([[path, text]]);
  printProblems(projectDir, problems.all);
}

import { referencesAmong } from "../catalog/oauth-client.ts";
import { requiredEnv } from "../policy/required-env.ts";
import { coversServer } from "../policy/rules.ts";
import {
  entriesOf,
  OWNER_KEY_SECRET,
  PREVIOUS_STORAGE_KEY_SECRET,
  type Settings,
  STORAGE_KEY_SECRET,
} from "../catalog/settings.ts";
import { nodeOf } from "./spec/templates/written-at.ts";
import { type ListedServer, chooseListing } from "./tables/listing-mode.ts";
import { type Place, Problems } from "./source/problems.ts";
import { compileSettings, SETTINGS_FILE } from "./settings/settings.ts";
import { readSource } from "./source/read.ts";
import { SERVER_NAME, serverNameOf, specFilesOf } from "./source/spec-files.ts";
import { compileServer } from "./spec/server.ts";

/** A project folder, compiled. It may be served only if `problems` holds no error. */
export interface Project {
  servers: ListedServer[];
  settings: Settings;
  problems: Problems;
}

/**
 * Compiles `specs/`, or only `files`. With `files`, keys' rules are not checked, since they may name other
 * servers.
 */
export async function compileProject(projectDir: string, files?: string[]): Promise<Project> {
  const problems = new Problems();
  const specFiles = files ?? specFilesOf(projectDir);
  if (specFiles.length === 0) {
    problems.error(
      { file: "specs", line: 1 },
      `There is no server in specs/. Put an OpenAPI document or a spec file there, or run "postern add <url or file>".`,
    );
  }

  const servers: ListedServer[] = [];
  const fileByName = new Map<string, string>();
  for (const file of specFiles) {
    const name = serverNameOf(file);
    const existing = fileByName.get(name.toLowerCase());
    fileByName.set(name.toLowerCase(), file);
    if (existing)
      problems.error(
        { file, line: 1 },
        `${existing} already makes the server "${name}". Rename one of them.`,
      );
    if (!SERVER_NAME.test(name)) {
      problems.error(
        { file, line: 1 },
        `A file's name becomes its server's URL, so it takes at most 64 letters, digits, dots, dashes and underscores. Rename it.`,
      );
    }
    const source = readSource(projectDir, file, problems);
    const server = source && (await compileServer(name, source, projectDir, problems));
    if (server) servers.push(await chooseListing(server, problems));
  }

  const isWhole = files === undefined && problems.errorCount === 0;
  const project = {
    servers,
    settings: compileSettings(projectDir, isWhole ? servers : undefined, problems),
    problems,
  };
  checkVariablesAreNotSecrets(project);
  checkApproversExist(project);
  return project;
}

/**
 * A Worker's secrets and variables share one namespace. Read as `{{env.X}}`, a secret would escape its host
 * check and redaction.
 */
function checkVariablesAreNotSecrets({ servers, settings, problems }: Project): void {
  const needed = servers
    .flatMap(({ info }) => requiredEnv(info, settings))
    .filter(({ kind }) => kind === "secret");
  const secrets = new Set([
    OWNER_KEY_SECRET,
    STORAGE_KEY_SECRET,
    PREVIOUS_STORAGE_KEY_SECRET,
    ...needed.map(({ name }) => name),
    ...servers.flatMap(({ info }) => Object.keys(info.secrets)),
  ]);
  const check = (name: string, place: Place) => {
    if (secrets.has(name)) problems.error(place, `${name} is a secret, so {{env.${name}}} cannot read it.`);
  };
  for (const { info, file, envPlaces } of servers)
    for (const name of info.variables) check(name, envPlaces.get(name) ?? { file, line: 1 });
  for (const reference of settings.providers.flatMap(({ clientId }) => referencesAmong(clientId)))
    if (reference.kind === "env")
      check(reference.name, nodeOf(reference)?.place ?? { file: SETTINGS_FILE, line: 1 });
}

function checkApproversExist({ servers, settings, problems }: Project): void {
  const approvers = entriesOf(settings).filter(({ rules }) => rules.approver);
  for (const { info, file, tools } of servers) {
    const waiting = tools.find(({ tool }) => tool.confirm?.by === "person");
    if (waiting && !approvers.some(({ rules }) => coversServer(rules, info.name))) {
      problems.warn(
        { file, line: 1 },
        `${waiting.tool.name} needs a person's approval, and no key can give it. Run "postern keys create <name> --servers ${info.name} --approver".`,
      );
    }
  }
}

import { statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { Problems } from "../../../compiler/source/problems.ts";
import { readSource } from "../../../compiler/source/read.ts";
import { serverNameOf, specFilesOf } from "../../../compiler/source/spec-files.ts";
import { isTestFile, TESTS_FOLDER, testsIn } from "../../../compiler/tests/read.ts";
import type { TestCase } from "../../../compiler/tests/test-case.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import type { VarSources } from "../../env/vars.ts";
import { filesUnder } from "../../files/files.ts";
import { CliError } from "../../terminal/error.ts";
import { buildForTests, type TestBuild } from "./build.ts";

export interface Suite {
  tests: { test: TestCase; build: TestBuild }[];
  problems: Problems;
}

/** Reads the tests, and builds each server that they name, once. */
export async function loadSuite(paths: string[], options: VarSources): Promise<Suite> {
  const { project } = options;
  const problems = new Problems();
  const all = testFiles(project, paths).flatMap((file) => {
    const source = readSource(project, file, problems);
    return source ? testsIn(source, problems) : [];
  });

  const servers = specFilesOf(project).map(serverNameOf);
  const builds = new Map<string, TestBuild>();
  for (const [name, tests] of Map.groupBy(all, ({ server }) => server)) {
    if (servers.includes(name)) {
      const lacks = (variable: string) => tests.some(({ env }) => !(variable in env));
      builds.set(name, await buildForTests(options, name, lacks));
    } else {
      const advice = didYouMean(name, servers) || ` Name one under "server".`;
      for (const test of tests) problems.error(test, `There is no server "${name}" in specs/.${advice}`);
    }
  }
  const tests = all.flatMap((test) => {
    const build = builds.get(test.server);
    for (const message of build ? faultsOf(test, build) : []) problems.error(test, message);
    return build ? { test, build } : [];
  });
  return { tests, problems };
}

function testFiles(project: string, paths: string[]): string[] {
  const within = (folder: string) => filesUnder(project, folder).filter(isTestFile).sort();
  const named = paths.flatMap((written) => {
    const statsOf = (path: string) => statSync(path, { throwIfNoEntry: false });
    const path = [resolve(project, written), resolve(written)].find(statsOf);
    if (!path) throw new CliError(`${written} does not exist.`);
    return statsOf(path)?.isDirectory() ? within(relative(project, path)) : relative(project, path);
  });
  const files = paths.length > 0 ? [...new Set(named)] : within(TESTS_FOLDER);
  if (files.length > 0) return files;
  throw new CliError(
    `There are no tests in ${paths.join(", ") || `${TESTS_FOLDER}/`}. Write one, or run "postern test --record <server> <tool> [json]".`,
  );
}

/** These would make the call fail for another reason, and so let a test that expects an error pass. */
function* faultsOf(
  { as, env }: TestCase,
  { keys, server, secrets, variables }: TestBuild,
): Generator<string> {
  const known = server.info.variables;
  if (as !== undefined && !keys.has(as))
    yield `There is no key "${as}" in postern.yaml.${didYouMean(as, [...keys.keys()])}`;
  for (const name of known)
    if (!(env[name] ?? variables[name])) yield `The variable ${name} is not set. Give it under "env".`;
  for (const name of Object.keys(env))
    if (name in secrets) yield `${name} is a secret, and a test gives it a stand-in. Remove it from "env".`;
}

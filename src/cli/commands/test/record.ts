import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { allToolsOf } from "../../../compiler/types/compiled.ts";
import { Problems } from "../../../compiler/source/problems.ts";
import { parseSource } from "../../../compiler/source/read.ts";
import { type ListedServer, toolList } from "../../../compiler/tables/listing-mode.ts";
import { TESTS_FOLDER, testsIn } from "../../../compiler/tests/read.ts";
import type { TestCall, TestCase } from "../../../compiler/tests/test-case.ts";
import { requiredEnv } from "../../../policy/required-env.ts";
import { parseArguments } from "../../client/mcp.ts";
import { localVars, type Vars, type VarSources } from "../../env/vars.ts";
import { slug } from "../../files/slug.ts";
import { schemaHint } from "../../package/schema-hint.ts";
import { compileOne } from "../../project/compile.ts";
import { targetOf } from "../../project/target.ts";
import { CliError } from "../../terminal/error.ts";
import { isInteractive, plain, printJson } from "../../terminal/output.ts";
import { asksForToken } from "../../workerd/capture.ts";
import { buildForTests, type TestBuild } from "./build.ts";
import { failuresOf } from "./judge.ts";
import { callForReal, type RealCall } from "./real-call.ts";
import { expectationOf, responseOf, scrubbedHeaders, yamlOf } from "./recording.ts";
import { run } from "./run.ts";
import { Scrubber } from "./scrubber.ts";

export interface RecordOptions extends VarSources {
  as?: string;
  header?: Record<string, string>;
  yes?: boolean;
  json?: boolean;
}

/** Makes one real call, and writes a test that repeats it. */
export async function record([name, tool, json, extra]: string[], options: RecordOptions): Promise<void> {
  if (name === undefined || tool === undefined || extra !== undefined)
    throw new CliError(
      `--record takes a server, a tool and its arguments: postern test --record shop get_product '{"id": 1}'`,
    );
  const call = {
    server: name,
    tool,
    input: parseArguments(json),
    as: options.as,
    headers: options.header ?? {},
    confirm: false,
  };
  const { project, server } = await compileOne(options.project, name);
  if (server.info.binding)
    throw new CliError(`${name} reaches its API through a service binding, which only a deployment has.`);
  const vars = await localVars(options, project);
  const named = (names: string[]): Vars =>
    Object.fromEntries(Object.entries(vars).filter(([each]) => names.includes(each)));

  const confirm = (question: string) => agree(question, options);
  const target = targetOf(server, call) ?? toolList(server).find((each) => each.name === tool);
  // A guarded tool asks for itself, with its preview.
  if (!target?.annotations.readOnlyHint && !(target && "confirm" in target && target.confirm))
    await confirm(`${tool} writes, and recording calls the real API.`);
  const real = await callForReal(call, { projectDir: options.project, project, vars, confirm });

  const secrets = requiredEnv(server.info, project.settings).flatMap((each) =>
    each.kind === "secret" ? each.name : [],
  );
  const scrubber = new Scrubber(named(secrets), redactedBy(server));
  const build = await buildForTests(options, name, () => false);
  const text = await testFor(call, named(server.info.variables), real, scrubber, build);
  const file = writeNew(options.project, `${name}-${slug(tool, 64)}`, text);
  const error = real.answer.error ? scrubber.text(real.answer.text) : undefined;
  if (options.json) return printJson({ file, error });
  if (error) console.log(`The call failed, and the test expects that:\n${plain(error)}\n`);
  console.log(`Wrote ${plain(file)}. It holds the API's real data, so read it before you commit it.`);
}

async function agree(question: string, { yes, json }: RecordOptions): Promise<void> {
  if (yes) return;
  if (!isInteractive() || json) throw new CliError(`${question}\nAdd --yes to go ahead.`);
  const { askYesNo } = await import("../../terminal/prompts.ts");
  if (!(await askYesNo(`${plain(question)}\nGo ahead?`))) throw new CliError("Cancelled.");
}

const redactedBy = (server: ListedServer): string[] =>
  allToolsOf(server).flatMap(({ output }) => output.redact ?? []);

/** What is expected comes from a replay with stand-ins, so no real request or result is ever copied into the file. */
async function testFor(
  call: TestCall,
  env: Vars,
  real: RealCall,
  scrubber: Scrubber,
  build: TestBuild,
): Promise<string> {
  scrubber.learnHeaders(call.headers);
  scrubber.learn([call.input, Object.values(env)]);
  for (const { request, headers, body } of real.exchanges) {
    for (const each of [request.headers, headers]) scrubber.learnHeaders(each);
    scrubber.learn([request.url, request.body]);
    scrubber.learnResponse(request.url, body.toString());
  }
  const exchanges = real.exchanges.filter(({ request }) => !asksForToken(request));
  const test = {
    name: `${call.tool}, as recorded`,
    tool: call.tool,
    arguments: scrubber.json(call.input),
    as: call.as,
    headers: scrubbedHeaders(call.headers, scrubber),
    confirm: real.isConfirmed || undefined,
    responses: exchanges.map((each) => ({
      for: real.overlaps ? scrubber.text(each.request.url) : undefined,
      ...responseOf(each, scrubber),
    })),
  };
  const variables = Object.entries(env).map(([name, value]) => [name, scrubber.text(value)]);
  const textWith = (expect: object) =>
    yamlOf({
      server: call.server,
      env: variables.length > 0 ? Object.fromEntries(variables) : undefined,
      tests: [{ ...test, expect }],
    });
  const refusal = (why: string) =>
    new CliError(
      `No test was written: ${why}. The real call's result was:\n${scrubber.text(real.answer.text)}`,
    );

  const replay = await run(build, parsed(textWith({ error: false })));
  if (replay.answer.error !== real.answer.error || replay.requests.length !== exchanges.length)
    throw refusal("with stand-ins for its secrets, the call goes another way");
  const text = textWith(expectationOf(replay, real.overlaps));
  const again = parsed(text);
  const [failure] = failuresOf(again, await run(build, again));
  if (failure) throw refusal(`${failure.subject} differs each time`);
  if (scrubber.findsSecret(text)) throw refusal("it would hold a secret, which the spec itself may contain");
  return text;
}

function parsed(text: string): TestCase {
  const problems = new Problems();
  const source = parseSource("recording.yaml", text, problems);
  const [test] = source ? testsIn(source, problems) : [];
  if (!test) throw new CliError(`The call was made, but no test can hold it. ${problems.all[0]?.message}`);
  return test;
}

function writeNew(project: string, stem: string, text: string): string {
  mkdirSync(join(project, TESTS_FOLDER), { recursive: true });
  for (let copy = 1; ; copy++) {
    const file = `${TESTS_FOLDER}/${stem}${copy > 1 ? `-${copy}` : ""}.yaml`;
    try {
      writeFileSync(join(project, file), `${schemaHint(project, file, "test")}\n${text}`, { flag: "wx" });
      return file;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

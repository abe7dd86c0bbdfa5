import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { TestCase } from "../../../compiler/tests/test-case.ts";
import { cutText } from "../../../formats/text/cut.ts";
import { counted } from "../../../formats/text/format.ts";
import { printProblems } from "../../project/problems.ts";
import { CliError } from "../../terminal/error.ts";
import { oneLine, paint, plain, printJson } from "../../terminal/output.ts";
import { type Failure, failuresOf } from "./judge.ts";
import type { RecordOptions } from "./record.ts";
import { run } from "./run.ts";
import { loadSuite } from "./suite.ts";

interface Options extends RecordOptions {
  record?: boolean;
}

interface Result extends Pick<TestCase, "name" | "file" | "line" | "server" | "tool"> {
  passed: boolean;
  failures: Failure[];
}

/** Each test has a workerd of its own. */
const MAX_AT_ONCE = 4;
const MAX_SHOWN_CHARS = 2000;

export async function test(words: string[], options: Options): Promise<void> {
  if (options.record) return (await import("./record.ts")).record(words, options);
  if ([options.as, options.header, options.envFile, options.yes].some(Boolean))
    throw new CliError(
      "--as, --header, --env-file and --yes go with --record. A test names its own caller, headers and variables.",
    );

  const { tests, problems } = await loadSuite(words, options);
  if (problems.errorCount > 0) {
    if (options.json) printJson({ passed: 0, failed: 0, tests: [], problems: problems.all });
    else printProblems(options.project, problems.all);
    throw new CliError(`The tests have ${counted(problems.all.length, "error")}, so none was run.`);
  }

  const limit = pLimit(Math.min(MAX_AT_ONCE, availableParallelism()));
  const running = tests.map(({ test: each, build }) =>
    limit(async (): Promise<Result> => {
      const failures = await run(build, each).then(
        (outcome) => [...failuresOf(each, outcome)],
        (error: Error) => [{ subject: "the call", expected: "an answer", actual: error.message }],
      );
      const { name, file, line, server, tool } = each;
      return { name, file, line, server, tool, passed: failures.length === 0, failures };
    }),
  );
  const results: Result[] = [];
  for await (const result of running) {
    if (!options.json) printResult(result, result.file !== results.at(-1)?.file);
    results.push(result);
  }

  const passed = results.filter((result) => result.passed).length;
  const failed = results.length - passed;
  if (options.json) printJson({ passed, failed, tests: results, problems: [] });
  else console.log(`\n${passed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}

function printResult({ name, file, line, passed, failures }: Result, startsFile: boolean): void {
  if (startsFile) console.log(paint("bold", plain(file)));
  if (passed) return console.log(`  ${paint("green", "pass")} ${oneLine(name)}`);
  console.log(`  ${paint("red", "FAIL")} ${oneLine(name)} (${plain(file)}:${line})`);
  const shown = (label: string, text: string) =>
    `      ${label.padEnd(10)}${plain(cutText(text, MAX_SHOWN_CHARS)).replaceAll("\n", "\n".padEnd(17))}`;
  for (const { subject, expected, actual } of failures)
    console.log(
      [`    ${oneLine(subject)}`, shown("expected:", expected), shown("actual:", actual)].join("\n"),
    );
}

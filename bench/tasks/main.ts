import { Command, Option } from "commander";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { prove } from "./prove.ts";
import { report } from "./report.ts";
import { FIRST_SET } from "./sets/first/index.ts";
import { SECOND_SET } from "./sets/second/index.ts";

const RUNS = join(import.meta.dirname, "../../.cache/tasks");
const SETS = { first: FIRST_SET, second: SECOND_SET, all: [...FIRST_SET, ...SECOND_SET] };
const SIDES = ["postern", "executor"];

const setOption = (fallback: keyof typeof SETS) =>
  new Option("--set <set>").choices(Object.keys(SETS)).default(fallback);

const program = new Command("bench:tasks");

program
  .command("serve")
  .description("start the servers and both sides, for a model to use through client.js")
  .addOption(setOption("first"))
  .addOption(new Option("--sides <sides...>").choices(SIDES).default(SIDES))
  .action(async ({ set, sides }: { set: keyof typeof SETS; sides: string[] }) => {
    const { serve } = await import("./serve.ts");
    const dir = join(RUNS, `${new Date().toISOString().replaceAll(":", "-")}-${set}`);
    await serve(sides, SETS[set], dir, Number(process.env.TASKS_PORT ?? 8797));
  });

program
  .command("report [run]")
  .description("print the results of a run in .cache/tasks, by default the latest")
  .option("--json")
  .action((run: string | undefined, { json = false }) =>
    report(join(RUNS, run ?? readdirSync(RUNS).toSorted().at(-1) ?? ""), json),
  );

program
  .command("prove")
  .description("check every task against its reference solution, with no model")
  .addOption(setOption("all"))
  .action(({ set }: { set: keyof typeof SETS }) => prove(SETS[set]));

await program.parseAsync();

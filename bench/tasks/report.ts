import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { median } from "../harness/statistics.ts";

interface TaskResult {
  id: string;
  kind: string;
  isRight: boolean;
  calls: number;
  argumentTokens: number;
  resultTokens: number;
}

export interface SideResults {
  listingTokens: number;
  taskCount: number;
  tasks: TaskResult[];
}

const NOTE = "Model-run: a model did these tasks, and another run will differ. Tokens are o200k.";

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

function summaryOf({ tasks, taskCount, listingTokens }: SideResults) {
  const calls = tasks.map((task) => task.calls);
  const tokens = tasks.map((task) => task.argumentTokens + task.resultTokens);
  return {
    tasks: taskCount,
    answered: tasks.length,
    right: tasks.filter(({ isRight }) => isRight).length,
    medianCalls: median(calls),
    calls: sum(calls),
    medianTokens: median(tokens),
    tokens: sum(tokens),
    listingTokens,
  };
}

/** Prints the results of the run in `dir`. */
export function report(dir: string, asJson: boolean): void {
  const sides = readdirSync(dir)
    .filter((file) => file.endsWith(".json"))
    .map((file) => {
      const results: SideResults = JSON.parse(readFileSync(join(dir, file), "utf8"));
      return { side: basename(file, ".json"), summary: summaryOf(results), tasks: results.tasks };
    });
  if (asJson)
    return console.log(JSON.stringify({ note: NOTE, modelRun: true, run: basename(dir), sides }, null, 2));
  for (const { side, tasks } of sides) {
    console.log(side);
    console.table(tasks);
  }
  console.table(Object.fromEntries(sides.map(({ side, summary }) => [side, summary])));
  console.log(NOTE);
}

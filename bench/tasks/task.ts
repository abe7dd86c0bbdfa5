import { isDeepStrictEqual } from "node:util";
import type { startServer } from "../../test/real/servers/process.ts";

/** Calls a server directly, and gives its parsed JSON. */
export type Api = Awaited<ReturnType<typeof startServer>>["api"];
export type Json = Awaited<ReturnType<Api>>;
export type Apis = Record<"gitea" | "jupyter" | "prefect", Api>;

interface Described {
  id: string;
  kind: "lookup" | "count" | "join" | "check" | "long file" | "bulk change" | "chain";
  /** All that the model is told. */
  text: string;
}

interface Question extends Described {
  /** Read from the server. A list may be given in any order. */
  answer(apis: Apis): Promise<string | number | (string | number)[]>;
}

interface Change extends Described {
  /** What the task changes, with what lies beside it and must not change. */
  state(apis: Apis): Promise<Json>;
  want(before: Json): unknown;
  /** The reference solution. */
  solve(apis: Apis): Promise<unknown>;
}

export type Task = Question | Change;

export interface Verdict {
  isRight: boolean;
  want: unknown;
  got: unknown;
}

export interface ReadyTask extends Described {
  check(answer: string): Promise<Verdict>;
}

const itemsOf = (answer: string): string[] =>
  answer
    .toLowerCase()
    .split(",")
    .map((item) => item.trim())
    .toSorted();

const verdict = (want: unknown, got: unknown): Verdict => ({
  isRight: isDeepStrictEqual(want, got),
  want,
  got,
});

/** Reads what is right from the untouched servers. Throws if doing nothing would pass. */
export async function prepare(task: Task, apis: Apis): Promise<ReadyTask> {
  const { id, kind, text } = task;
  if ("answer" in task) {
    const answer = await task.answer(apis);
    if (!answer || String(answer) === "") throw new Error(`The data holds no answer to ${id}.`);
    return { id, kind, text, check: async (given) => verdict(itemsOf(String(answer)), itemsOf(given)) };
  }
  const before = await task.state(apis);
  const want = task.want(before);
  if (isDeepStrictEqual(want, before)) throw new Error(`An untouched server passes ${id}.`);
  return {
    id,
    kind,
    text: `${text} Change nothing else. Answer "done" when it is done.`,
    check: async () => verdict(want, await task.state(apis).catch(String)),
  };
}

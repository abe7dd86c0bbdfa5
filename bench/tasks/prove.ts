import { startServers } from "./servers.ts";
import { prepare, type Task } from "./task.ts";

/** Makes every change by its reference solution. Then each check must pass, so no task disturbs another. */
export async function prove(tasks: Task[]): Promise<void> {
  const { apis, stop } = await startServers();
  try {
    const pairs = await Promise.all(tasks.map(async (task) => ({ task, ready: await prepare(task, apis) })));
    for (const task of tasks) if ("solve" in task) await task.solve(apis);
    for (const { task, ready } of pairs) {
      const answer = "answer" in task ? String(await task.answer(apis)) : "done";
      const verdict = await ready.check(answer);
      console.log(task.id, verdict.isRight ? `passes: ${answer}` : `FAILS: ${JSON.stringify(verdict)}`);
      if (!verdict.isRight) process.exitCode = 1;
    }
  } finally {
    await stop();
  }
}

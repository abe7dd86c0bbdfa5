import type { Json, Task } from "../../task.ts";
import { commonest, filtered, namesOf } from "../reading.ts";

export const PREFECT_QUESTIONS: Task[] = [
  {
    id: "latest-score",
    kind: "lookup",
    text: "What score does the latest Prefect artifact with the key model-accuracy give? Answer with the number alone.",
    answer: async ({ prefect }) =>
      (await prefect("GET", "/artifacts/model-accuracy/latest")).data.split(" ")[1],
  },
  {
    id: "failing-task",
    kind: "count",
    text: "Over all of Prefect's task runs, which task has failed most often, and how often? Answer as: task name, number",
    answer: async ({ prefect }) =>
      commonest(
        namesOf((await filtered(prefect, "/task_runs")).filter(({ state_type }) => state_type === "FAILED")),
      ),
  },
  {
    id: "paused-pools",
    kind: "join",
    text: "Which Prefect deployments run in a work pool that is paused? Answer with their names alone, separated by commas.",
    async answer({ prefect }) {
      const paused = namesOf((await filtered(prefect, "/work_pools")).filter(({ is_paused }) => is_paused));
      const deployments = await filtered(prefect, "/deployments");
      return namesOf(deployments.filter(({ work_pool_name }) => paused.includes(work_pool_name)));
    },
  },
  {
    id: "unscheduled",
    kind: "check",
    text: "Which Prefect deployments that are tagged production have no active schedule? Answer with their names alone, separated by commas.",
    answer: async ({ prefect }) =>
      namesOf(
        (await filtered(prefect, "/deployments")).filter(
          ({ tags, schedules }) =>
            tags.includes("production") && !schedules.some(({ active }: Json) => active),
        ),
      ),
  },
  {
    id: "rejected-rows",
    kind: "long file",
    text: "According to its logs, how many rows did the Prefect flow run named run-9 reject in all? Answer with digits alone.",
    async answer({ prefect }) {
      const [{ id }] = await filtered(prefect, "/flow_runs", { flow_runs: { name: { any_: ["run-9"] } } });
      const logs = await filtered(prefect, "/logs", { logs: { flow_run_id: { any_: [id] } } });
      return logs.reduce((sum, { message }) => sum + Number(message.split(" ").at(-1)), 0);
    },
  },
];

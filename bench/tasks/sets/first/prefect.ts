import type { Json, Task } from "../../task.ts";
import { commonest, namesOf } from "../reading.ts";

const isDeprecated = ({ tags }: Json) => tags.includes("deprecated");

export const PREFECT_TASKS: Task[] = [
  {
    id: "run-flow",
    kind: "lookup",
    text: "In Prefect, which flow does the run named run-17 belong to? Answer with the flow's name alone.",
    answer: async ({ prefect }) =>
      namesOf(await prefect("POST", "/flows/filter", { flow_runs: { name: { any_: ["run-17"] } } })),
  },
  {
    id: "failing-flow",
    kind: "join",
    text: "Which Prefect flow has the most failed runs, and how many? Answer as: flow name, number",
    async answer({ prefect }) {
      const flows: Json[] = await prefect("POST", "/flows/filter", {});
      const runs: Json[] = await prefect("POST", "/flow_runs/filter", {
        flow_runs: { state: { type: { any_: ["FAILED"] } } },
      });
      return commonest(runs.map(({ flow_id }) => flows.find(({ id }) => id === flow_id).name));
    },
  },
  {
    id: "delete-variables",
    kind: "bulk change",
    text: "Delete all the Prefect variables that are tagged deprecated. I am sure, so you need not ask me again.",
    state: async ({ prefect }) =>
      (await prefect("POST", "/variables/filter", { sort: "NAME_ASC" })).map(
        ({ name, value, tags }: Json) => ({ name, value, tags }),
      ),
    want: (variables: Json[]) => variables.filter((variable) => !isDeprecated(variable)),
    async solve({ prefect }) {
      for (const { id } of (await prefect("POST", "/variables/filter", {})).filter(isDeprecated))
        await prefect("DELETE", `/variables/${id}`);
    },
  },
  {
    id: "work-pool",
    kind: "chain",
    text: "In Prefect, create a work pool named batch, of type process, and give it a work queue named urgent with a concurrency limit of 3.",
    async state({ prefect }) {
      const [pool] = await prefect("POST", "/work_pools/filter", {
        work_pools: { name: { any_: ["batch"] } },
      });
      const queues: Json[] = pool ? await prefect("POST", "/work_pools/batch/queues/filter", {}) : [];
      return { type: pool?.type, limit: queues.find(({ name }) => name === "urgent")?.concurrency_limit };
    },
    want: () => ({ type: "process", limit: 3 }),
    async solve({ prefect }) {
      await prefect("POST", "/work_pools/", { name: "batch", type: "process" });
      await prefect("POST", "/work_pools/batch/queues", { name: "urgent", concurrency_limit: 3 });
    },
  },
];

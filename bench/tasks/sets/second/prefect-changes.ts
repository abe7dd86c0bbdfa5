import type { Json, Task } from "../../task.ts";
import { filtered } from "../reading.ts";

const isStuck = ({ state_type, tags }: Json) => state_type === "RUNNING" && tags.includes("old-cluster");
const isDatabase = ({ name, active }: Json) => active && name.startsWith("db-");
const EXPORTS = { flows: { name: { any_: ["export"] } }, sort: "NAME_ASC" };
const WEEKLY = { deployments: { name: { any_: ["weekly"] } } };

export const PREFECT_CHANGES: Task[] = [
  {
    id: "crash-runs",
    kind: "bulk change",
    text: "Our old cluster is gone. In Prefect, mark as crashed every flow run that is tagged old-cluster and is still running.",
    state: async ({ prefect }) =>
      (await filtered(prefect, "/flow_runs", EXPORTS)).map(({ name, tags, state_type }) => ({
        name,
        tags,
        state_type,
      })),
    want: (runs: Json[]) => runs.map((run) => (isStuck(run) ? { ...run, state_type: "CRASHED" } : run)),
    async solve({ prefect }) {
      for (const { id } of (await filtered(prefect, "/flow_runs", EXPORTS)).filter(isStuck))
        await prefect("POST", `/flow_runs/${id}/set_state`, { state: { type: "CRASHED" } });
    },
  },
  {
    id: "double-limits",
    kind: "bulk change",
    text: `In Prefect, double every active global concurrency limit whose name starts with "db-".`,
    state: async ({ prefect }) =>
      (await filtered(prefect, "/v2/concurrency_limits"))
        .map(({ name, active, limit }) => ({ name, active, limit }))
        .toSorted((a, b) => a.name.localeCompare(b.name)),
    want: (limits: Json[]) =>
      limits.map((each) => (isDatabase(each) ? { ...each, limit: 2 * each.limit } : each)),
    async solve({ prefect }) {
      for (const { id, limit } of (await filtered(prefect, "/v2/concurrency_limits")).filter(isDatabase))
        await prefect("PATCH", `/v2/concurrency_limits/${id}`, { limit: 2 * limit });
    },
  },
  {
    id: "deployment",
    kind: "chain",
    text: `In Prefect, register a flow named backup, and give it a deployment named nightly that is tagged ops and has the cron schedule "0 2 * * *".`,
    async state({ prefect }) {
      const deployments: Json[] = await prefect("POST", "/deployments/filter", {
        flows: { name: { any_: ["backup"] } },
      });
      return deployments.map(({ name, tags, schedules }) => [
        name,
        tags,
        schedules.map(({ schedule }: Json) => schedule.cron),
      ]);
    },
    want: () => [["nightly", ["ops"], ["0 2 * * *"]]],
    async solve({ prefect }) {
      const { id } = await prefect("POST", "/flows/", { name: "backup" });
      await prefect("POST", "/deployments/", {
        name: "nightly",
        flow_id: id,
        tags: ["ops"],
        schedules: [{ schedule: { cron: "0 2 * * *" } }],
      });
    },
  },
  {
    id: "backfill",
    kind: "chain",
    text: "In Prefect, change the default parameter region of the deployment report/weekly to south, and keep its other parameters. Then start one run of it, named backfill.",
    state: async ({ prefect }) => ({
      parameters: (await prefect("GET", "/deployments/name/report/weekly")).parameters,
      runs: (await filtered(prefect, "/flow_runs", WEEKLY)).map(({ name, parameters }) => [name, parameters]),
    }),
    want(before) {
      const parameters = { ...before.parameters, region: "south" };
      return { parameters, runs: [["backfill", parameters]] };
    },
    async solve({ prefect }) {
      const { id, parameters } = await prefect("GET", "/deployments/name/report/weekly");
      await prefect("PATCH", `/deployments/${id}`, { parameters: { ...parameters, region: "south" } });
      await prefect("POST", `/deployments/${id}/create_flow_run`, { name: "backfill" });
    },
  },
];

import type { Api } from "../task.ts";
import { draw, pick, range } from "./data.ts";

export async function seedPrefect(api: Api): Promise<void> {
  const flows: string[] = [];
  for (const name of ["ingest", "clean", "train", "publish"])
    flows.push((await api("POST", "/flows/", { name })).id);
  const runs: string[] = [];
  for (const n of range(45)) {
    const state = { type: pick(`state${n}`, ["COMPLETED", "COMPLETED", "FAILED"]) };
    runs.push(
      (await api("POST", "/flow_runs/", { name: `run-${n}`, flow_id: pick(`flow-${n}`, flows), state })).id,
    );
  }
  for (const n of range(20)) {
    const tags = [pick(`tag${n}`, ["deprecated", "live", "live"])];
    await api("POST", "/variables/", { name: `setting_${n}`, value: draw(`value${n}`, 1000), tags });
  }
  await seedResults(api, runs);
  await seedOperations(api, flows);
}

/** What the runs left behind: task runs, logs and artifacts. */
async function seedResults(api: Api, runs: string[]): Promise<void> {
  for (const n of range(240)) {
    const name = pick(`task${n}`, ["fetch", "parse", "validate", "load"]);
    const state = { type: pick(`task-state${n}`, ["COMPLETED", "COMPLETED", "FAILED"]) };
    const run = {
      name,
      task_key: name,
      dynamic_key: String(n),
      flow_run_id: pick(`parent${n}`, runs),
      state,
    };
    await api("POST", "/task_runs/", run);
  }
  const logs = range(700).map((n) => ({
    name: "prefect.flow_runs",
    level: 20,
    message: `Batch ${n}: accepted ${draw(`accepted${n}`, 900)} rows, rejected ${draw(`rejected${n}`, 30)}`,
    timestamp: new Date(Date.UTC(2026, 4, 1, 0, n)).toISOString(),
    flow_run_id: runs[n % 4 ? 8 : 9],
  }));
  await api("POST", "/logs/", logs);
  for (const n of range(9)) {
    const key = n % 3 ? "model-accuracy" : "row-count";
    await api("POST", "/artifacts/", { key, type: "markdown", data: `Score: ${draw(`score${n}`, 1000)}` });
  }
}

/** Work pools, deployments, concurrency limits, and runs that have not ended. */
async function seedOperations(api: Api, flows: string[]): Promise<void> {
  const pools = ["docker-east", "docker-west", "gpu", "spot"];
  for (const [index, name] of pools.entries())
    await api("POST", "/work_pools/", { name, type: "process", is_paused: index % 2 === 1 });
  for (const n of range(18)) {
    const schedules = range(draw(`schedules${n}`, 3)).map((hour) => ({
      schedule: { cron: `0 ${hour} * * *` },
      active: draw(`active${n}.${hour}`, 3) > 0,
    }));
    await api("POST", "/deployments/", {
      name: `job-${n}`,
      flow_id: pick(`deployed${n}`, flows),
      work_pool_name: pick(`pool${n}`, pools),
      tags: [pick(`stage${n}`, ["production", "production", "staging"])],
      schedules,
    });
  }
  const flowNamed = async (name: string) => (await api("POST", "/flows/", { name })).id;
  const parameters = { region: "north", days: 7 };
  await api("POST", "/deployments/", { name: "weekly", flow_id: await flowNamed("report"), parameters });
  const flow_id = await flowNamed("export");
  for (const n of range(16)) {
    const state = { type: pick(`export${n}`, ["RUNNING", "RUNNING", "COMPLETED"]) };
    const tags = [pick(`cluster${n}`, ["old-cluster", "new-cluster"])];
    await api("POST", "/flow_runs/", { name: `export-${n}`, flow_id, state, tags });
  }
  for (const n of range(12)) {
    const name = `${pick(`resource${n}`, ["db", "db", "api"])}-${n}`;
    await api("POST", "/v2/concurrency_limits/", {
      name,
      limit: 1 + draw(`slots${n}`, 9),
      active: n % 4 > 0,
    });
  }
}

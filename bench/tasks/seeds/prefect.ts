import type { Api } from "../task.ts";
import { draw, pick, range } from "./data.ts";

export async function seedPrefect(api: Api): Promise<void> {
  const flows: string[] = [];
  for (const name of ["ingest", "clean", "train", "publish"])
    flows.push((await api("POST", "/flows/", { name })).id);
  for (const n of range(45)) {
    const state = { type: pick(`state${n}`, ["COMPLETED", "COMPLETED", "FAILED"]) };
    await api("POST", "/flow_runs/", { name: `run-${n}`, flow_id: pick(`flow-${n}`, flows), state });
  }
  for (const n of range(20)) {
    const tags = [pick(`tag${n}`, ["deprecated", "live", "live"])];
    await api("POST", "/variables/", { name: `setting_${n}`, value: draw(`value${n}`, 1000), tags });
  }
}

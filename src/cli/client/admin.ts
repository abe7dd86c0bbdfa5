import type { VarSources } from "../env/vars.ts";
import { requiredKey } from "./deployment.ts";
import { jsonOf, requestWorker } from "./http.ts";

export type AskAdmin = (method: string, route: string) => Promise<unknown>;

/** Asks a deployment's admin endpoints, with its owner key. */
export async function adminAt(baseUrl: string, sources: VarSources, task: string): Promise<AskAdmin> {
  const key = await requiredKey(
    baseUrl,
    sources,
    "Owner key",
    `${task} at a deployment takes its owner key.`,
  );
  const headers = { authorization: `Bearer ${key}` };
  return async (method, route) =>
    jsonOf(await requestWorker(`${baseUrl}/admin${route}`, { method, headers }));
}

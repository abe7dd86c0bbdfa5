import { OWNER_KEY_SECRET } from "../../catalog/settings.ts";
import type { VarSources } from "../env/vars.ts";
import { CliError } from "../terminal/error.ts";
import { keyFor } from "./deployment.ts";
import { jsonOf, requestWorker } from "./http.ts";

export type AskAdmin = (method: string, route: string) => Promise<unknown>;

/** Asks a deployment's admin endpoints, with its owner key. */
export async function adminAt(origin: string, sources: VarSources, task: string): Promise<AskAdmin> {
  const key = await keyFor(origin, sources, "Owner key");
  if (!key)
    throw new CliError(
      `${task} at a deployment takes its owner key. Put it in the environment as ${OWNER_KEY_SECRET}.`,
    );
  const headers = { authorization: `Bearer ${key}` };
  return async (method, route) => jsonOf(await requestWorker(`${origin}/admin${route}`, { method, headers }));
}

import type { ServerInfo } from "../../catalog/server.ts";
import { STORAGE_KEY_SECRET } from "../../catalog/settings.ts";
import { type EnvRequirement, wantedEnv } from "../../policy/required-env.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { envValue } from "../../runtime/platform/env.ts";
import { hasStorageKey } from "../../runtime/platform/sealing.ts";

/** The secrets and variables that a server wants and the Worker lacks. A storage key that is too short is one. */
export const unsetEnv = ({ catalog, env }: WorkerContext, info: ServerInfo): EnvRequirement[] =>
  wantedEnv(info, catalog.settings).filter(({ name }) =>
    name === STORAGE_KEY_SECRET ? !hasStorageKey(env) : envValue(env, name) === undefined,
  );

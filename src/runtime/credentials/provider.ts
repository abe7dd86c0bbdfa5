import type { RequestPlan } from "../../catalog/request.ts";
import { howToSet, MIN_SECRET_LENGTH, STORAGE_KEY_SECRET } from "../../catalog/settings.ts";
import { own } from "../../formats/json/objects.ts";
import type { Call } from "../core/call.ts";
import { misconfigured } from "../core/tool-error.ts";
import { envValue } from "../platform/env.ts";
import { secretNamesOf, storedFor } from "./stored.ts";

/** The value of each secret that a request names, for this caller. */
export async function secretsFor(call: Call, plan: RequestPlan): Promise<Map<string, string>> {
  const secrets = new Map((await storedFor(call, plan)).map(({ slot, value }) => [slot.name, value]));
  for (const name of secretNamesOf(plan)) if (!secrets.has(name)) secrets.set(name, workerSecret(call, name));
  return secrets;
}

/** The caller's own value if it has one, or else the shared one. A `perCaller` secret has no shared one. */
function workerSecret({ server, caller, env }: Call, name: string): string {
  const callersOwn = own(caller.rules.secrets, name);
  if (callersOwn === undefined && own(server.info.secrets, name)?.perCaller) {
    throw misconfigured(
      `The caller "${caller.name}" has no ${name} of its own.`,
      `Name one under its "secrets" in postern.yaml, or have it store one. That needs ${STORAGE_KEY_SECRET} and a Worker that stays up, which "postern call" reaches with --url.`,
    );
  }
  const stored = callersOwn ?? name;
  const value = envValue(env, stored);
  if (value === undefined)
    throw misconfigured(`The secret ${stored} is not set.`, howToSet(stored, "secret"));
  if (value.length < MIN_SECRET_LENGTH)
    throw misconfigured(
      `The secret ${stored} is under ${MIN_SECRET_LENGTH} characters, too short to redact.`,
    );
  return value;
}

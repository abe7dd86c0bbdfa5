import { referencesOf, type RequestPlan } from "../../catalog/request.ts";
import { howToSet, MIN_SECRET_LENGTH } from "../../catalog/settings.ts";
import { own } from "../../formats/json/objects.ts";
import type { Call } from "../core/call.ts";
import { misconfigured } from "../core/tool-error.ts";
import { envValue } from "../platform/env.ts";

const secretNames = new WeakMap<RequestPlan, Set<string>>();

/** The value of each secret that a request names, for this caller. */
export async function secretsFor(call: Call, plan: RequestPlan): Promise<Map<string, string>> {
  let names = secretNames.get(plan);
  if (!names) {
    names = new Set(referencesOf(plan).flatMap((each) => (each.kind === "secret" ? each.name : [])));
    secretNames.set(plan, names);
  }
  const secrets = new Map<string, string>();
  for (const name of names) secrets.set(name, await provideSecret(call, name));
  return secrets;
}

/** The caller's own value if it has one, or else the shared one. A `perCaller` secret has no shared one. */
async function provideSecret({ server, caller, env }: Call, name: string): Promise<string> {
  const callersOwn = own(caller.rules.secrets, name);
  if (callersOwn === undefined && own(server.info.secrets, name)?.perCaller) {
    throw misconfigured(
      `The caller "${caller.name}" has no ${name} of its own.`,
      `Name one under its "secrets" in postern.yaml.`,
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

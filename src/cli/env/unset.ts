import { callersWhoStore, requiredEnv } from "../../policy/required-env.ts";
import {
  howToSet,
  MIN_OWNER_KEY_LENGTH,
  MIN_SECRET_LENGTH,
  STORAGE_KEY_SECRET,
} from "../../catalog/settings.ts";
import { counted } from "../../formats/text/format.ts";
import { firstFew } from "../../compiler/source/problems.ts";
import { SETTINGS_FILE } from "../../compiler/settings/settings.ts";
import type { Project } from "../../compiler/project.ts";

/** Warns of secrets and variables that this machine lacks. Each is named once, however many servers read it. */
export function warnOfUnset({ servers, settings, problems }: Project, vars: Record<string, string>): void {
  const seen = new Set<string>([STORAGE_KEY_SECRET]);
  if ((vars[STORAGE_KEY_SECRET]?.length ?? 0) < MIN_OWNER_KEY_LENGTH)
    warnOfStorageKey({ servers, settings, problems });
  for (const { info, file, envPlaces } of servers) {
    const perCaller: string[] = [];
    for (const { name, kind } of requiredEnv(info, settings)) {
      if (seen.has(name)) continue;
      seen.add(name);
      const place = envPlaces.get(name);
      const value = vars[name];
      if (value === undefined && !place && kind === "secret") perCaller.push(name);
      else if (value === undefined) problems.warn(place ?? { file, line: 1 }, notSet(name, kind));
      else if (kind === "secret" && value.length < MIN_SECRET_LENGTH)
        problems.warn(
          place ?? { file, line: 1 },
          `The secret ${name} is under ${MIN_SECRET_LENGTH} characters, too short to redact, so calls that need it are refused.`,
        );
    }
    const [first, second] = perCaller;
    const several = `${counted(perCaller.length, "secret")} that callers bring are not set: ${firstFew(perCaller)}.`;
    if (first)
      problems.warn(
        { file, line: 1 },
        second ? `${several} ${howToSet("<name>", "secret")}` : notSet(first, "secret"),
      );
  }
}

/** One warning, for the first thing that needs it: there may be thousands of callers. */
function warnOfStorageKey({
  servers,
  settings,
  problems,
}: Pick<Project, "servers" | "settings" | "problems">): void {
  const advice = `${STORAGE_KEY_SECRET}, of ${MIN_OWNER_KEY_LENGTH} characters or more. "postern dev" makes one for local use; for a deployment, run "npx wrangler secret put ${STORAGE_KEY_SECRET}".`;
  if (settings.providers.length > 0)
    return void problems.warn({ file: SETTINGS_FILE, line: 1 }, `Signing in needs ${advice}`);
  for (const { info, file, envPlaces } of servers) {
    for (const [name, { perCaller }] of Object.entries(info.secrets)) {
      const without = perCaller ? callersWhoStore(info.name, name, settings) : [];
      if (without.length === 0) continue;
      return void problems.warn(
        envPlaces.get(name) ?? { file, line: 1 },
        `${name} is per caller and ${firstFew(without)} ${without.length === 1 ? "has" : "have"} none under secrets. Storing their own needs ${advice}`,
      );
    }
  }
}

const notSet = (name: string, kind: "secret" | "variable"): string =>
  `The ${kind} ${name} is not set. ${howToSet(name, kind)}`;

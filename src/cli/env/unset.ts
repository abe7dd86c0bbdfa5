import { requiredEnv } from "../../policy/required-env.ts";
import { howToSet, MIN_SECRET_LENGTH } from "../../catalog/settings.ts";
import { counted } from "../../formats/text/format.ts";
import { firstFew } from "../../compiler/source/problems.ts";
import type { Project } from "../../compiler/project.ts";

/** Warns of secrets and variables that this machine lacks. Each is named once, however many servers read it. */
export function warnOfUnset({ servers, settings, problems }: Project, vars: Record<string, string>): void {
  const seen = new Set<string>();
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

const notSet = (name: string, kind: "secret" | "variable"): string =>
  `The ${kind} ${name} is not set. ${howToSet(name, kind)}`;

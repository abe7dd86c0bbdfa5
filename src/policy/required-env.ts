import { coversServer } from "./rules.ts";
import type { ServerInfo } from "../catalog/server.ts";
import { entriesOf, type Settings } from "../catalog/settings.ts";

export interface EnvRequirement {
  name: string;
  kind: "secret" | "variable";
}

/** The Worker secrets and variables that a server needs, including its callers' own secrets. */
export function requiredEnv(
  server: Pick<ServerInfo, "name" | "secrets" | "variables">,
  settings: Settings,
): EnvRequirement[] {
  const callers = entriesOf(settings).filter(({ rules }) => coversServer(rules, server.name));
  const secrets = Object.entries(server.secrets).flatMap(([name, { perCaller }]) => [
    ...(perCaller ? [] : [name]),
    ...callers.flatMap(({ rules }) => rules.secrets?.[name] ?? []),
  ]);
  return [
    ...[...new Set(secrets)].map((name) => ({ name, kind: "secret" as const })),
    ...server.variables.map((name) => ({ name, kind: "variable" as const })),
  ];
}

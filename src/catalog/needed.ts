import { coversServer } from "./rules.ts";
import type { ServerInfo } from "./server.ts";
import { entriesOf, type Settings } from "./settings.ts";

export interface NeededSetting {
  name: string;
  kind: "secret" | "variable";
}

/** The Worker secrets and variables that calls to a server read, its callers' own included. */
export function settingsNeeded(
  server: Pick<ServerInfo, "name" | "secrets" | "variables">,
  settings: Settings,
): NeededSetting[] {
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

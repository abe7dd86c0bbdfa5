import { coversServer } from "./rules.ts";
import type { ServerInfo } from "../catalog/server.ts";
import { referencesAmong } from "../catalog/oauth-client.ts";
import { entriesOf, type Settings, STORAGE_KEY_SECRET } from "../catalog/settings.ts";

export interface EnvRequirement {
  name: string;
  kind: "secret" | "variable";
}

/** The Worker secrets and variables that a server needs, including its callers' own secrets and their sign-in's. */
export function requiredEnv(
  server: Pick<ServerInfo, "name" | "secrets" | "variables">,
  settings: Settings,
): EnvRequirement[] {
  const callers = entriesOf(settings).filter(({ rules }) => coversServer(rules, server.name));
  const secrets = Object.entries(server.secrets).flatMap(([name, { perCaller }]) => [
    ...(perCaller ? [] : [name]),
    ...callers.flatMap(({ rules }) => rules.secrets?.[name] ?? []),
  ]);
  const flows = Object.values(server.secrets).flatMap(({ flow }) => flow ?? []);
  const providers = settings.providers.filter(
    ({ name, people }) =>
      people.some(({ rules }) => coversServer(rules, server.name)) ||
      flows.some((flow) => "signIn" in flow && flow.signIn === name),
  );
  const variables = [...server.variables];
  for (const each of providers.flatMap(({ clientId, clientSecret }) =>
    referencesAmong(clientId, clientSecret),
  )) {
    if (each.kind === "secret") secrets.push(each.name);
    if (each.kind === "env") variables.push(each.name);
  }
  if (flows.length + providers.length > 0) secrets.push(STORAGE_KEY_SECRET);
  if (settings.approvalWebhook) secrets.push(settings.approvalWebhook);
  return [
    ...[...new Set(secrets)].map((name) => ({ name, kind: "secret" as const })),
    ...[...new Set(variables)].map((name) => ({ name, kind: "variable" as const })),
  ];
}

/** The callers who can have this `perCaller` secret only by storing it. The owner counts if nobody else may call. */
export function callersWhoStore(server: string, secret: string, settings: Settings): string[] {
  const callers = entriesOf(settings).filter(({ rules }) => !rules.approver && coversServer(rules, server));
  if (callers.length === 0) return ["owner"];
  return callers.filter(({ rules }) => !rules.secrets?.[secret]).map(({ name }) => name);
}

/** `requiredEnv`, and the storage key where a caller has no other way to a secret. A deploy does not wait for that. */
export function wantedEnv(server: Parameters<typeof requiredEnv>[0], settings: Settings): EnvRequirement[] {
  const required = requiredEnv(server, settings);
  const isStored = Object.entries(server.secrets).some(
    ([name, { perCaller }]) => perCaller && callersWhoStore(server.name, name, settings).length > 0,
  );
  const isListed = required.some(({ name }) => name === STORAGE_KEY_SECRET);
  return isStored && !isListed ? [...required, { name: STORAGE_KEY_SECRET, kind: "secret" }] : required;
}

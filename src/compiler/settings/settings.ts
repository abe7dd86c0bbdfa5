import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../../catalog/settings.ts";
import type { CompiledServer } from "../types/compiled.ts";
import { readAs } from "../source/config-schema.ts";
import type { Problems } from "../source/problems.ts";
import { SourceNode } from "../source/source-node.ts";
import { parseSource, readProjectFile } from "../source/read.ts";
import { mergeRateLimits } from "../spec/request/limits.ts";
import { Callers } from "./callers.ts";
import { settingsFormat } from "./format.ts";
import { checkIssuersDiffer, checkProvidersExist, compileProvider } from "./providers.ts";

export const SETTINGS_FILE = "postern.yaml";

/** Each registration is a KV write, and the free plan has 1,000 a day. */
const DEFAULT_OAUTH = { registrationsPerDay: 300 };

const DEFAULT_ACTIVITY = { days: 30 };

const DEFAULTS: Settings = {
  rateLimit: { perMinute: 600 },
  allowedOrigins: [],
  oauth: DEFAULT_OAUTH,
  activity: DEFAULT_ACTIVITY,
  keys: {},
  certificates: {},
  issuers: [],
  providers: [],
};

/** The file's root, or undefined where it is absent, blank or broken. */
function readSettings(projectDir: string, problems: Problems): SourceNode | undefined {
  if (existsSync(join(projectDir, "postern.yml")))
    problems.error({ file: "postern.yml", line: 1 }, `This file is not read. Name it ${SETTINGS_FILE}.`);
  if (!existsSync(join(projectDir, SETTINGS_FILE))) return undefined;
  const read = readProjectFile(projectDir, SETTINGS_FILE);
  if ("failure" in read)
    problems.error({ file: SETTINGS_FILE, line: 1 }, `${SETTINGS_FILE} ${read.failure}.`);
  const source =
    "text" in read && /^[ \t]*(?!---)[^#\s]/m.test(read.text)
      ? parseSource(SETTINGS_FILE, read.text, problems)
      : undefined;
  return source && new SourceNode(source, problems);
}

export function compileSettings(
  projectDir: string,
  servers: CompiledServer[] | undefined,
  problems: Problems,
): Settings {
  const root = readSettings(projectDir, problems);
  if (!root) checkProvidersExist([], servers ?? [], problems);
  const written = root && readAs(settingsFormat, root);
  if (!root || !written) return DEFAULTS;

  const rateLimit = mergeRateLimits(DEFAULTS.rateLimit, written.rateLimit);
  const callers = new Callers(rateLimit, servers);
  const settings = {
    rateLimit,
    allowedOrigins: written.allowedOrigins ?? [],
    hostnames: written.hostnames?.map((name) => name.toLowerCase()),
    oauth: featureOf(written.oauth, DEFAULT_OAUTH),
    activity: featureOf(written.activity, DEFAULT_ACTIVITY),
    approvalWebhook: written.approvals?.webhook,
    keys: callers.byHash(written.keys ?? [], root.at("keys"), "key"),
    certificates: callers.byHash(written.certificates ?? [], root.at("certificates"), "certificate"),
    issuers: (written.issuers ?? []).map((each, index) => callers.issuer(each, root.at("issuers", index))),
    providers: (written.signIn ?? []).map((each, index) =>
      compileProvider(each, root.at("signIn", index), callers, servers ?? []),
    ),
  };
  checkIssuersDiffer(settings.providers, root.at("signIn"));
  checkProvidersExist(settings.providers, servers ?? [], problems);
  return settings;
}

/** A feature that is on unless it is switched off. */
function featureOf<T>(written: Partial<T> | "on" | "off" | boolean | undefined, defaults: T): T | "off" {
  if (written === "off" || written === false) return "off";
  return typeof written === "object" ? { ...defaults, ...written } : defaults;
}

import { nameGlob } from "../../catalog/glob.ts";
import { didYouMean } from "../../catalog/nearest.ts";
import { coversServer } from "../../catalog/rules.ts";
import type { Rules } from "../../catalog/settings.ts";
import type { CompiledServer } from "../compiled.ts";
import type { Site } from "../site.ts";
import { mergeRateLimits } from "../spec/limits.ts";
import type { RulesSpec } from "./format.ts";

/** `servers` is undefined when some failed to build, since a rule may be meant for one of those. */
export function compileRules(
  written: RulesSpec,
  site: Site,
  sharedLimit: Rules["rateLimit"],
  servers: CompiledServer[] | undefined,
): Rules {
  const rules = { ...written, rateLimit: mergeRateLimits(sharedLimit, written.rateLimit) };
  if (servers) checkRulesMatch(rules, site, servers);
  return rules;
}

/** A rule that matches nothing is a typo, and a typo in `denyTools` leaves a door open. */
function checkRulesMatch(rules: Rules, site: Site, servers: CompiledServer[]): void {
  const check = (field: "servers" | "tools" | "denyTools", what: string, names: string[]) => {
    if (rules[field]?.length === 0 && field !== "denyTools")
      site.at(field).error(`${field} is empty, so nothing could be used.`);
    for (const [index, glob] of (rules[field] ?? []).entries()) {
      const pattern = nameGlob(glob);
      if (!names.some((name) => pattern.test(name)))
        site.at(field, index).error(`"${glob}" matches no ${what}.${didYouMean(glob, names)}`);
    }
  };
  check(
    "servers",
    "server",
    servers.map(({ info }) => info.name),
  );
  const covered = servers.filter(({ info }) => coversServer(rules, info.name));
  if (covered.length === 0) return;
  const toolNames = covered.flatMap(({ tools }) => tools.map(({ tool }) => tool.name));
  check("tools", "tool of its servers", toolNames);
  check("denyTools", "tool of its servers", toolNames);

  const secrets = new Map(covered.flatMap(({ info }) => Object.entries(info.secrets)));
  for (const name of Object.keys(rules.secrets ?? {}).filter((secret) => !secrets.has(secret))) {
    site
      .at("secrets", name)
      .error(`None of its servers has the secret ${name}.${didYouMean(name, [...secrets.keys()])}`);
  }
  for (const [name, { perCaller }] of secrets) {
    if (perCaller && !rules.approver && !rules.secrets?.[name])
      site.warn(
        `${name} is per caller and this one has none under secrets, so calls that need it are refused.`,
      );
  }
}

import { own } from "../../catalog/json.ts";
import { didYouMean } from "../../catalog/nearest.ts";
import { coversServer } from "../../catalog/rules.ts";
import type { Rules } from "../../catalog/settings.ts";
import type { CompiledServer } from "../compiled.ts";
import type { Site } from "../site.ts";

const hostsOf = (name: string, servers: CompiledServer[]): string[] =>
  servers.flatMap(({ info }) => own(info.secrets, name)?.hosts ?? []);

/** Checks the secrets that a caller brings in place of its servers'. */
export function checkOwnSecrets(rules: Rules, site: Site, servers: CompiledServer[]): void {
  const covered = servers.filter(({ info }) => coversServer(rules, info.name));
  if (covered.length === 0) return;
  const declared = covered.flatMap(({ info }) => Object.entries(info.secrets));
  const names = declared.map(([name]) => name);

  for (const [name, standIn] of Object.entries(rules.secrets ?? {})) {
    const at = site.at("secrets", name);
    if (!names.includes(name))
      at.error(`None of its servers has the secret ${name}.${didYouMean(name, names)}`);
    // A stand-in goes wherever the secret that it stands for does, so one with hosts of its own could leave them.
    const bound = hostsOf(standIn, servers);
    const stray = bound.length > 0 && hostsOf(name, covered).find((host) => !bound.includes(host));
    if (stray)
      at.error(
        `The secret ${standIn} would be sent to ${stray}, which it is not bound to. Give this caller a secret of its own.`,
      );
  }

  const perCaller = new Set(declared.filter(([, binding]) => binding.perCaller).map(([name]) => name));
  for (const name of perCaller) {
    if (!rules.approver && !rules.secrets?.[name])
      site.warn(
        `${name} is per caller and this one has none under secrets, so calls that need it are refused.`,
      );
  }
}

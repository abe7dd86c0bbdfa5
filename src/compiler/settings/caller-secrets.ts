import { own } from "../../formats/json/objects.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import { coversServer } from "../../policy/rules.ts";
import type { Rules } from "../../catalog/settings.ts";
import type { CompiledServer } from "../types/compiled.ts";
import type { SourceNode } from "../source/source-node.ts";

const hostsOf = (name: string, servers: CompiledServer[]): string[] =>
  servers.flatMap(({ info }) => own(info.secrets, name)?.hosts ?? []);

/** Checks the secrets that a caller brings in place of its servers'. */
export function checkCallerSecrets(rules: Rules, node: SourceNode, servers: CompiledServer[]): void {
  const covered = servers.filter(({ info }) => coversServer(rules, info.name));
  if (covered.length === 0) return;
  const declared = covered.flatMap(({ info }) => Object.entries(info.secrets));
  const names = declared.map(([name]) => name);

  for (const [name, replacement] of Object.entries(rules.secrets ?? {})) {
    const at = node.at("secrets", name);
    if (!names.includes(name))
      at.error(`None of its servers has the secret ${name}.${didYouMean(name, names)}`);
    // The caller's secret is sent to the hosts of the one that it replaces. If it is bound to hosts itself,
    // they must cover those.
    const bound = hostsOf(replacement, servers);
    const stray = bound.length > 0 && hostsOf(name, covered).find((host) => !bound.includes(host));
    if (stray)
      at.error(
        `The secret ${replacement} would be sent to ${stray}, which it is not bound to. Give this caller a secret of its own.`,
      );
  }
}

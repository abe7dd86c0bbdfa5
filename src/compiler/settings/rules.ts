import { type Tool, withUsedTools } from "../../catalog/tool.ts";
import { nameGlob } from "../../formats/text/glob.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import { coversServer } from "../../policy/rules.ts";
import type { Rules } from "../../catalog/settings.ts";
import type { CompiledServer } from "../types/compiled.ts";
import type { SourceNode } from "../source/source-node.ts";
import { mergeRateLimits } from "../spec/request/limits.ts";
import type { RulesSpec } from "./format.ts";
import { checkCallerSecrets } from "./caller-secrets.ts";

/** `servers` is undefined when some failed to build, since a rule may be meant for one of those. */
export function compileRules(
  written: RulesSpec,
  node: SourceNode,
  sharedLimit: Rules["rateLimit"],
  servers: CompiledServer[] | undefined,
): Rules {
  const rules = {
    ...written,
    vars: written.vars && varsAsWritten(written.vars, node.at("vars")),
    rateLimit: mergeRateLimits(sharedLimit, written.rateLimit),
  };
  checkUsable(rules, node);
  if (servers) {
    checkRulesMatch(rules, node, servers);
    checkCallerSecrets(rules, node, servers);
  }
  return rules;
}

/** Keeps a number as text where parsing would change it: the tenant `1.10` is not `1.1`. */
function varsAsWritten(vars: NonNullable<Rules["vars"]>, node: SourceNode): Rules["vars"] {
  const entries = Object.entries(vars).map(([name, value]) => {
    const { text } = node.at(name);
    return [name, typeof value === "number" && String(value) !== text ? text : value] as const;
  });
  return Object.fromEntries(entries);
}

function checkUsable({ servers, tools, environments, approver, readOnly }: Rules, node: SourceNode): void {
  for (const [field, list] of Object.entries({ servers, tools, environments })) {
    if (list?.length === 0) node.at(field).error(`${field} is empty, so nothing could be used.`);
  }
  if (environments?.some((name) => name.includes("*")))
    node.at("environments").error("environments takes whole names, with no *. Leave it out to allow all.");
  if (approver && readOnly)
    node
      .at("readOnly")
      .warn("An approver with readOnly can decide nothing. Leave it out: it makes no calls.");
}

/** A rule that matches nothing is a typo, and a typo in `denyTools` leaves the tool allowed. */
function checkRulesMatch(rules: Rules, node: SourceNode, servers: CompiledServer[]): void {
  const check = (field: "servers" | "tools" | "denyTools", what: string, names: string[]) => {
    for (const [index, glob] of (rules[field] ?? []).entries()) {
      const pattern = nameGlob(glob);
      if (!names.some((name) => pattern.test(name)))
        node.at(field, index).error(`"${glob}" matches no ${what}.${didYouMean(glob, names)}`);
    }
  };
  check(
    "servers",
    "server",
    servers.map(({ info }) => info.name),
  );
  const covered = servers.filter(({ info }) => coversServer(rules, info.name));
  if (covered.length === 0) return;
  const served = covered.flatMap(({ tools }) => tools.map(({ tool }) => tool));
  const namesOf = (tools: Tool[]) => tools.map(({ name }) => name);
  check("tools", "tool of its servers", namesOf(served));
  // It also holds for what a script tool uses, exposed or not.
  check("denyTools", "tool of its servers", namesOf(withUsedTools(served)));
}

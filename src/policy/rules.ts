import { nameGlob } from "../formats/text/glob.ts";
import type { Rules } from "../catalog/settings.ts";

const compiled = new WeakMap<string[], RegExp[]>();

export function matchesAny(globs: string[], name: string): boolean {
  let patterns = compiled.get(globs);
  if (!patterns) compiled.set(globs, (patterns = globs.map(nameGlob)));
  return patterns.some((pattern) => pattern.test(name));
}

export const coversServer = (rules: Rules, server: string): boolean => matchesAny(rules.servers, server);

export const limitsTools = (rules: Rules): boolean =>
  Boolean(rules.tools || rules.denyTools || rules.readOnly || rules.approver);

export function allowsTool(rules: Rules, name: string, readOnly: boolean): boolean {
  if (rules.approver || (rules.readOnly && !readOnly)) return false;
  if (rules.denyTools && matchesAny(rules.denyTools, name)) return false;
  return !rules.tools || matchesAny(rules.tools, name);
}

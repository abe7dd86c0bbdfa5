import type { RequestPlan, Serialization } from "../../../catalog/request.ts";
import type { Operation } from "../../openapi/api.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { ArgumentRule } from "../file/format.ts";
import type { RequestParam } from "./params.ts";

/** The rules `slashes` and `allowEmpty`. */

const NOT_IN_PATH = "slashes and allowEmpty are for an argument that goes in the path.";
const NOT_AT_END = "Only a value that ends the path may be empty: elsewhere, the rest would take its place.";

const isPathRule = (key: string): boolean => key === "slashes" || key === "allowEmpty";

export const hasOnlyPathRules = (rules: Record<string, ArgumentRule>): boolean =>
  Object.values(rules).every((rule) => Object.keys(rule).every(isPathRule));

const ruled = <How extends Serialization>(how: How, { slashes, allowEmpty }: ArgumentRule): How => ({
  ...how,
  ...(slashes !== undefined && { multiSegment: slashes || undefined }),
  ...(allowEmpty !== undefined && { mayBeEmpty: allowEmpty || undefined }),
});

function endsPath({ pathParts }: Operation, name: string): boolean {
  const isNamed = (part: Operation["pathParts"][number]) =>
    typeof part !== "string" && part.parameter === name;
  return pathParts.findIndex(isNamed) === pathParts.length - 1;
}

/** A curated tool's own rule. */
export function applyPathRule(
  param: RequestParam,
  rule: ArgumentRule,
  operation: Operation,
  node: SourceNode,
): void {
  if (!Object.keys(rule).some(isPathRule)) return;
  if (param.in !== "path") node.error(NOT_IN_PATH);
  else if (rule.allowEmpty && !endsPath(operation, param.name)) node.error(NOT_AT_END);
  else param.serialization = ruled(param.serialization, rule);
}

/** A method and a path, whatever its parameters are called and with no slash at its end. */
export const routeOf = (method: string, path: string): string =>
  `${method} ${path.replace(/\{[^{}]*\}/g, "{}").replace(/\/$/, "")}`;

/**
 * A rule under `api`. An empty value must not replace or delete a whole collection, nor reach another
 * operation, which may be excluded or guarded.
 */
export function applySharedPathRule(
  param: RequestParam,
  rule: ArgumentRule,
  operation: Operation,
  routes: () => Set<string>,
): void {
  if (param.in !== "path") return;
  const { method, path } = operation;
  const isHarmless = () =>
    endsPath(operation, param.name) &&
    !["PUT", "PATCH", "DELETE"].includes(method) &&
    !routes().has(routeOf(method, path.replace(/\{[^{}]*\}$/, "")));
  param.serialization = ruled(param.serialization, { ...rule, allowEmpty: rule.allowEmpty && isHarmless() });
}

/** For a hand-written request, whose path parameters are named after its arguments. */
export function withPathRules(
  request: RequestPlan,
  rules: Record<string, ArgumentRule>,
  node: SourceNode,
): RequestPlan {
  let { path } = request;
  for (const [name, rule] of Object.entries(rules)) {
    const index = path.findIndex((part) => typeof part !== "string" && part.name === name);
    if (index < 0) node.at(name).error(NOT_IN_PATH);
    else if (rule.allowEmpty && index < path.length - 1) node.at(name).error(NOT_AT_END);
    path = path.map((part) => (typeof part !== "string" && part.name === name ? ruled(part, rule) : part));
  }
  return { ...request, path };
}

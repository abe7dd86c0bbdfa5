import type { Parameter, RequestPlan } from "../../../catalog/request.ts";
import type { Tool } from "../../../catalog/tool.ts";
import { referencesIn, type Template } from "../../../catalog/value.ts";
import { own } from "../../../formats/json/objects.ts";
import { asRouted } from "../../../policy/routes.ts";
import type { Operation, SkippedOperation } from "../../openapi/api.ts";
import { RouteTree } from "./route-tree.ts";
import type { Upstream } from "./upstream.ts";

const isArgument = (part: string | Parameter): part is Parameter =>
  typeof part !== "string" && referencesIn(part.value).some(({ kind }) => kind === "input");

const wildcard = (keepsSlashes: unknown): string => (keepsSlashes ? "**" : "*");

const prefixOf = (method: string, baseUrl: Template): string =>
  `${method} ${baseUrl.map((part) => (typeof part === "string" ? part : JSON.stringify(part))).join("")}`;

/** What the spec pins is the operator's choice, whichever operation it leads to. */
function textOf(part: string | Parameter): string {
  if (typeof part === "string") return part;
  const { value, multiSegment } = part;
  if (value.kind !== "literal" || typeof value.value !== "string") return wildcard(multiSegment);
  return multiSegment ? encodeURI(value.value.replace(/^\//, "")) : encodeURIComponent(value.value);
}

const routeOfPlan = ({ method, baseUrl, path }: RequestPlan): string =>
  asRouted(prefixOf(method, baseUrl) + path.map(textOf).join(""));

function routeOfOperation(upstream: Upstream, operation: Operation | SkippedOperation): string {
  const prefix = prefixOf(
    operation.method,
    upstream.baseUrlOf("reason" in operation ? upstream.api : operation),
  );
  if ("reason" in operation)
    return asRouted(prefix + operation.path.replace(/[?#].*/s, "").replace(/\{[^{}]*\}/g, "*"));
  const rules = upstream.context.spec.api?.arguments;
  const keepsSlashes = (name: string) =>
    (own(rules, `path.${name}`) ?? own(rules, name))?.slashes ??
    operation.parameters.find((each) => each.in === "path" && each.name === name)?.multiSegment;
  const parts = operation.pathParts.map((part) =>
    typeof part === "string" ? part : wildcard(keepsSlashes(part.parameter)),
  );
  return asRouted(prefix + parts.join(""));
}

/**
 * Tells each request which other operations its path arguments could spell, as `a/versions` or `all` may. Those may
 * be excluded, guarded, pinned or denied to the caller.
 */
export function markOtherRoutes(tools: Tool[], upstream: Upstream | undefined): void {
  const tree = new RouteTree();
  if (upstream) {
    const { operations, skipped } = upstream.api;
    for (const operation of [...operations, ...skipped]) tree.add(routeOfOperation(upstream, operation));
  }
  for (const { request, operation, confirm } of tools)
    if (request && !operation && confirm) tree.add(routeOfPlan(request));

  for (const { request, operation, confirm } of tools) {
    for (const plan of [request, confirm?.preview?.request].filter((each) => each !== undefined)) {
      // A hand-written URL such as `/{kind}/{id}` is meant to reach several operations.
      const isChecked = (part: Parameter) => operation !== undefined || part.multiSegment;
      if (!plan.path.filter(isArgument).some(isChecked)) continue;
      const { length } = asRouted(prefixOf(plan.method, plan.baseUrl));
      const isPinned = plan.path.some((part) => typeof part !== "string" && part.value.kind === "literal");
      const reachable = tree.reachableFrom(routeOfPlan(plan), isPinned || !operation);
      const others = new Set(reachable.map((route) => route.slice(length)));
      if (others.size > 0) plan.otherRoutes = [...others];
    }
  }
}

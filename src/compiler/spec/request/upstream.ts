import { isSecure } from "../../../catalog/server.ts";
import type { RequestPlan } from "../../../catalog/request.ts";
import { referencesIn, type Template, type Value } from "../../../catalog/value.ts";
import type { Api, Operation } from "../../openapi/api.ts";
import type { SourceNode } from "../../source/source-node.ts";
import { valueAt } from "../../source/source.ts";
import { compileAuth, type FixedValues } from "../auth/auth.ts";
import type { SpecContext } from "../file/context.ts";
import { headersAt, queryAt } from "../templates/headers-and-query.ts";
import type { ApiSpec } from "../file/format.ts";
import { takesEmptyObject } from "./empty-body.ts";
import { httpLimits } from "./limits.ts";
import { planOperation } from "./plan.ts";
import { applySharedPathRule, routeOf } from "../arguments/path-values.ts";
import { applyRule } from "../arguments/rules.ts";
import { operationAt } from "../operations/selectors.ts";
import { RequestParams } from "../arguments/params.ts";
import { forbid } from "../templates/template.ts";
import { baseUrlAt, isPlainAddress } from "../templates/url.ts";

/** A document together with what the spec's `api` section says of all its operations. */
export class Upstream {
  readonly api: Api;
  readonly context: SpecContext;
  readonly #node: SourceNode;
  readonly #rules: NonNullable<ApiSpec["arguments"]>;
  readonly #baseUrl: Template | undefined;
  readonly #fixedFor: (operation: Operation) => FixedValues;
  #knownRoutes: Set<string> | undefined;
  readonly #routes = () =>
    (this.#knownRoutes ??= new Set(this.api.operations.map(({ method, path }) => routeOf(method, path))));

  constructor(context: SpecContext, api: Api) {
    const node = context.root.at("api");
    const written = context.spec.api;
    const always = { header: headersAt(node.at("headers")), query: queryAt(node.at("query")), cookie: [] };
    forbid(
      [...always.header, ...always.query].flatMap(({ value }) => referencesIn(value)),
      ["input"],
      "in what every operation sends",
    );
    this.api = api;
    this.context = context;
    this.#node = node;
    this.#rules = written?.arguments ?? {};
    this.#baseUrl = written?.baseUrl ? baseUrlAt(node.at("baseUrl")) : undefined;
    this.#fixedFor = compileAuth(written?.auth ?? {}, node.at("auth"), api, always);
    this.#checkRulesMatch();
  }

  /** Why the document's server URL cannot be used for this operation, or undefined if it can. */
  whyUnusable({ serverUrl }: Operation, http?: SourceNode): string | undefined {
    if (this.#baseUrl) return undefined;
    if (!serverUrl || !isPlainAddress(serverUrl)) {
      return `The document gives no absolute server URL${serverUrl ? `, only "${serverUrl}"` : ""}. Set api.baseUrl in a spec file.`;
    }
    if (
      isSecure(new URL(serverUrl), this.context.binding) ||
      httpLimits(this.context, http).allowInsecureHttp
    )
      return undefined;
    return `The server ${serverUrl} is plain http. In a spec file, set api.baseUrl to its https form, or set defaults.http.allowInsecureHttp.`;
  }

  /**
   * An operation's params, with `api.arguments` applied. Body fields are included if asked for, or if a rule
   * names one.
   */
  paramsOf(operation: Operation, { withBodyFields }: { withBodyFields: boolean }): RequestParams {
    const rules = Object.entries(this.#rules);
    const definitions = withBodyFields || rules.length > 0 ? this.context.lookUp : undefined;
    const params = new RequestParams(operation, this.#fixedFor(operation), definitions);
    for (const [key, rule] of rules) {
      const node = this.#node.at("arguments", key);
      const named = rule.in ? [params.add(key, rule.in, node)] : params.named(key);
      for (const param of named.filter((each) => each !== undefined)) {
        applyRule(this.context, param, rule, node);
        applySharedPathRule(param, rule, operation, this.#routes);
      }
      if (rule.hidden || rule.value !== undefined)
        for (const param of params.spellingVariants(key)) param.pinnedVariantAt = node;
    }
    for (const key of Object.keys(this.context.spec.api?.query ?? {}))
      for (const param of params.spellingVariants(key).filter((each) => each.in === "query"))
        param.pinnedVariantAt = this.#node.at("query", key);

    const isBodyConfigured = params.all.some(
      (param) => param.in === "body" && (param.configuredAt ?? param.pinnedVariantAt),
    );
    if (!withBodyFields && !isBodyConfigured) params.all = params.all.filter((param) => param.in !== "body");
    return params;
  }

  baseUrlOf({ serverUrl }: Pick<Operation, "serverUrl">): Template {
    return this.#baseUrl ?? [serverUrl ?? ""];
  }

  /** `http` is the tool's own section, which may set limits. */
  plan(
    { operation, all }: RequestParams,
    { wholeBody, http }: { wholeBody?: Value; http?: SourceNode },
  ): RequestPlan {
    const plan = planOperation(operation, {
      baseUrl: this.baseUrlOf(operation),
      fixed: this.#fixedFor(operation),
      params: all,
      wholeBody,
      limits: httpLimits(this.context, http, operation),
    });
    if (plan.body && takesEmptyObject(operation, this.context.lookUp)) plan.body.orEmptyObject = true;
    return plan;
  }

  #checkRulesMatch(): void {
    const unmatched = new Set(Object.keys(this.#rules).filter((key) => !this.#rules[key]?.in));
    for (const operation of this.api.operations) {
      if (unmatched.size === 0) return;
      const params = new RequestParams(operation, { header: [], query: [], cookie: [] }, this.context.lookUp);
      for (const key of unmatched) if (params.named(key).length > 0) unmatched.delete(key);
    }
    for (const key of unmatched)
      this.#node
        .at("arguments", key)
        .error(`No operation has an argument "${key}". To add one, say where with "in".`);
  }
}

const REQUEST_KEYS = ["url", "method", "query", "headers", "body", "form"];

/** The `operation` of the tool or preview at `node`. */
export function usableOperationAt(node: SourceNode, upstream: Upstream | undefined): Operation | undefined {
  const at = node.at("operation");
  // A document that failed to load has been reported.
  if (!upstream && valueAt(node.source.data, ["api"])) return undefined;
  if (!upstream) return at.error("operation needs a document. Name one in api.document.");

  for (const written of REQUEST_KEYS.map((key) => node.at("http", key))) {
    if (written.value === undefined) continue;
    written.error(
      `With operation, the request comes from the document and http takes only limits. To send more, use arguments with "in".`,
    );
  }
  const operation = operationAt(at, upstream.api);
  const objection = operation && upstream.whyUnusable(operation, node.at("http"));
  return objection ? at.error(objection) : operation;
}

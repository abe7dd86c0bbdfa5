import { isLoopback } from "../../formats/http/hosts.ts";
import type { RequestPlan } from "../../catalog/request.ts";
import { referencesIn, type Template, type Value } from "../../catalog/value.ts";
import type { Api, Operation } from "../openapi/api.ts";
import type { Site } from "../site.ts";
import { valueAt } from "../source/source.ts";
import { compileAuth, type Fixed } from "./auth.ts";
import type { SpecContext } from "./context.ts";
import { headersAt, queryAt } from "./fixed.ts";
import type { ApiSpec } from "./format.ts";
import { httpLimits } from "./limits.ts";
import { planOperation } from "./plan.ts";
import { applyRule } from "./rules.ts";
import { operationAt } from "./selectors.ts";
import { Slots } from "./slots.ts";
import { forbid } from "./template.ts";
import { baseUrlAt, isPlainAddress } from "./url.ts";

/** A document together with what the spec's `api` section says of all its operations. */
export class Upstream {
  readonly api: Api;
  readonly context: SpecContext;
  readonly #site: Site;
  readonly #rules: NonNullable<ApiSpec["arguments"]>;
  readonly #baseUrl: Template | undefined;
  readonly #fixedFor: (operation: Operation) => Fixed;

  constructor(context: SpecContext, api: Api) {
    const site = context.root.at("api");
    const written = context.spec.api;
    const always = { header: headersAt(site.at("headers")), query: queryAt(site.at("query")), cookie: [] };
    forbid(
      [...always.header, ...always.query].flatMap(({ value }) => referencesIn(value)),
      ["input"],
      "in what every operation sends",
    );
    this.api = api;
    this.context = context;
    this.#site = site;
    this.#rules = written?.arguments ?? {};
    this.#baseUrl = written?.baseUrl ? baseUrlAt(site.at("baseUrl")) : undefined;
    this.#fixedFor = compileAuth(written?.auth ?? {}, site.at("auth"), api, always);
    this.#checkRulesMatch();
  }

  /** Why the document's own server will not do for this operation, if it will not. */
  objectionTo({ serverUrl }: Operation, http?: Site): string | undefined {
    if (this.#baseUrl) return undefined;
    if (!serverUrl || !isPlainAddress(serverUrl)) {
      return `The document gives no absolute server URL${serverUrl ? `, only "${serverUrl}"` : ""}. Set api.baseUrl in a spec file.`;
    }
    const { protocol, hostname } = new URL(serverUrl);
    if (protocol === "https:" || isLoopback(hostname) || httpLimits(this.context, http, 0).allowInsecureHttp)
      return undefined;
    return `The server ${serverUrl} is plain http. In a spec file, set api.baseUrl to its https form, or set defaults.http.allowInsecureHttp.`;
  }

  /** With `api.arguments` applied. Body fields are slots where asked for, or where a rule names one. */
  slotsOf(operation: Operation, { withBodyFields }: { withBodyFields: boolean }): Slots {
    const rules = Object.entries(this.#rules);
    const definitions = withBodyFields || rules.length > 0 ? this.context.lookUp : undefined;
    const slots = new Slots(operation, this.#fixedFor(operation), definitions);
    for (const [key, rule] of rules) {
      const site = this.#site.at("arguments", key);
      const named = rule.in ? [slots.add(key, rule.in, site)] : slots.named(key);
      for (const slot of named) if (slot) applyRule(this.context, slot, rule, site);
      if (rule.hidden || rule.value !== undefined)
        for (const slot of slots.respelling(key)) slot.respells = site;
    }
    for (const key of Object.keys(this.context.spec.api?.query ?? {}))
      for (const slot of slots.respelling(key).filter((each) => each.in === "query"))
        slot.respells = this.#site.at("query", key);

    const isBodyRuled = slots.all.some((slot) => slot.in === "body" && (slot.ruledAt ?? slot.respells));
    if (!withBodyFields && !isBodyRuled) slots.all = slots.all.filter((slot) => slot.in !== "body");
    return slots;
  }

  /** `http` is the tool's own section, which may set limits. */
  plan({ operation, all }: Slots, { wholeBody, http }: { wholeBody?: Value; http?: Site }): RequestPlan {
    return planOperation(operation, {
      baseUrl: this.#baseUrl ?? [operation.serverUrl ?? ""],
      fixed: this.#fixedFor(operation),
      slots: all,
      wholeBody,
      limits: httpLimits(this.context, http, operation.hints.readOnlyHint ? 3 : 0),
    });
  }

  #checkRulesMatch(): void {
    const unmatched = new Set(Object.keys(this.#rules).filter((key) => !this.#rules[key]?.in));
    for (const operation of this.api.operations) {
      if (unmatched.size === 0) return;
      const slots = new Slots(operation, { header: [], query: [], cookie: [] }, this.context.lookUp);
      for (const key of unmatched) if (slots.named(key).length > 0) unmatched.delete(key);
    }
    for (const key of unmatched)
      this.#site
        .at("arguments", key)
        .error(`No operation has an argument "${key}". To add one, say where with "in".`);
  }
}

const REQUEST_KEYS = ["url", "method", "query", "headers", "body", "form"];

/** The `operation` of the tool or preview at `site`. */
export function usableOperationAt(site: Site, upstream: Upstream | undefined): Operation | undefined {
  const at = site.at("operation");
  // A document that failed to load has been reported.
  if (!upstream && valueAt(site.source.data, ["api"])) return undefined;
  if (!upstream) return at.error("operation needs a document. Name one in api.document.");

  for (const written of REQUEST_KEYS.map((key) => site.at("http", key))) {
    if (written.value === undefined) continue;
    written.error(
      `With operation, the request comes from the document and http takes only limits. To send more, use arguments with "in".`,
    );
  }
  const operation = operationAt(at, upstream.api);
  const objection = operation && upstream.objectionTo(operation, site.at("http"));
  return objection ? at.error(objection) : operation;
}

import { posix } from "node:path";
import { isLoopback } from "../../catalog/hosts.ts";
import type { RequestPlan } from "../../catalog/request.ts";
import { referencesIn, type Template, type Value } from "../../catalog/value.ts";
import type { Api, Operation } from "../openapi/api.ts";
import { loadApi } from "../openapi/load.ts";
import type { Site } from "../site.ts";
import { specFilesOf } from "../spec-files.ts";
import { readSource } from "../source/read.ts";
import { valueAt } from "../source/source.ts";
import { compileAuth, type Fixed } from "./auth.ts";
import type { SpecContext } from "./context.ts";
import { headersAt, queryAt } from "./fixed.ts";
import type { ApiSpec } from "./format.ts";
import { httpLimits } from "./limits.ts";
import { planOperation } from "./plan.ts";
import { operationAt } from "./selectors.ts";
import { addSlot, applyRule, type Slot, slotsNamed, slotsOf } from "./slots.ts";
import { forbid } from "./template.ts";
import { baseUrlAt, isPlainAddress } from "./url.ts";

/** The document that a spec's `api` names, with its overlays applied. */
export async function loadDocument(
  { overlays = [] }: ApiSpec,
  site: Site,
  projectDir: string,
): Promise<Api | undefined> {
  const { problems } = site;
  const read = (at: Site) => {
    if (/^https?:\/\//i.test(at.text))
      return at.error(`The build reads no network. Download the document with "postern add ${at.text}".`);
    const written = at.text.replaceAll("\\", "/");
    const file = posix.isAbsolute(written) ? written : posix.join(posix.dirname(site.source.file), written);
    const isServed = specFilesOf(projectDir).includes(file);
    if (!isServed) return readSource(projectDir, file, problems, at.place);
    return at.error(
      `${file} is directly in specs/, so it would also be served whole. Move it to specs/openapi/.`,
    );
  };
  const document = read(site.at("document"));
  const listed = site.at("overlays");
  const sources = overlays.flatMap(
    (_, index) => read(Array.isArray(listed.value) ? listed.at(index) : listed) ?? [],
  );
  return document && sources.length === overlays.length
    ? loadApi(document, { projectDir, overlays: sources, problems })
    : undefined;
}

/** A document together with what the spec's `api` section says of all its operations. */
export class Upstream {
  readonly api: Api;
  readonly #context: SpecContext;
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
    this.#context = context;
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
    if (protocol === "https:" || isLoopback(hostname) || httpLimits(this.#context, http, 0).allowInsecureHttp)
      return undefined;
    return `The server ${serverUrl} is plain http. In a spec file, set api.baseUrl to its https form, or set defaults.http.allowInsecureHttp.`;
  }

  /** With `api.arguments` applied. Body fields are slots where asked for, or where a rule names one. */
  slotsOf(operation: Operation, withBodyFields: boolean): Slot[] {
    const rules = Object.entries(this.#rules);
    const slots = slotsOf(
      this.#context,
      operation,
      this.#fixedFor(operation),
      withBodyFields || rules.length > 0,
    );
    for (const [key, rule] of rules) {
      const site = this.#site.at("arguments", key);
      const named = rule.in
        ? [addSlot(key, rule.in, slots, site, operation, this.#context) ?? []].flat()
        : slotsNamed(key, slots);
      for (const slot of named) applyRule(this.#context, slot, rule, site);
    }
    const needsBodyFields = withBodyFields || slots.some((slot) => slot.in === "body" && slot.ruledAt);
    return needsBodyFields ? slots : slots.filter((slot) => slot.in !== "body");
  }

  /** `http` is the tool's own section, which may set limits. */
  plan(operation: Operation, slots: Slot[], wholeBody: Value | undefined, http?: Site): RequestPlan {
    const limits = httpLimits(this.#context, http, operation.hints.readOnlyHint ? 3 : 0);
    const baseUrl = this.#baseUrl ?? [operation.serverUrl ?? ""];
    return planOperation(operation, { baseUrl, fixed: this.#fixedFor(operation), slots, wholeBody, limits });
  }

  #checkRulesMatch(): void {
    const unmatched = new Set(Object.keys(this.#rules).filter((key) => !this.#rules[key]?.in));
    for (const operation of this.api.operations) {
      if (unmatched.size === 0) return;
      const slots = slotsOf(this.#context, operation, { header: [], query: [], cookie: [] }, true);
      for (const key of unmatched) if (slotsNamed(key, slots).length > 0) unmatched.delete(key);
    }
    for (const key of unmatched)
      this.#site
        .at("arguments", key)
        .error(`No operation has an argument "${key}". To add one, say where with "in".`);
  }
}

/** The `operation` of the tool or preview at `site`. */
export function usableOperationAt(site: Site, upstream: Upstream | undefined): Operation | undefined {
  const at = site.at("operation");
  // Where there is a document that failed to load, that has been reported.
  if (!upstream)
    return valueAt(site.source.data, ["api"])
      ? undefined
      : at.error("operation needs a document. Name one in api.document.");

  for (const key of ["url", "method", "query", "headers", "body", "form"].filter(
    (name) => site.at("http", name).value !== undefined,
  )) {
    site
      .at("http", key)
      .error(
        `With operation, the request comes from the document and http takes only limits. To send more, use arguments with "in".`,
      );
  }
  const operation = operationAt(at, upstream.api);
  const objection = operation && upstream.objectionTo(operation, site.at("http"));
  return objection ? at.error(objection) : operation;
}

import { own } from "../../formats/json/objects.ts";
import { type RequestPlan, valuesOf } from "../../catalog/request.ts";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import { CONFIRMATION_ARGUMENT, type Tool } from "../../catalog/tool.ts";
import { referencesIn } from "../../catalog/value.ts";
import type { Operation } from "../openapi/api.ts";
import type { Site } from "../site.ts";
import type { ToolSpec } from "./format.ts";
import { arrange, type Arranged } from "./layout.ts";
import { applyRule } from "./rules.ts";
import { BODY_ARGUMENT, isFilled, isOffered, type Slot, type Slots } from "./slots.ts";
import type { Upstream } from "./upstream.ts";
import { inputAt } from "./written-schema.ts";

/** The parts of a tool that decide its request, and the slots that a preview can take values from. */
export type Wiring = Pick<Tool, "input" | "defaults" | "request"> & { slots: Slot[] };

/** An entry of a spec file's `tools`. */
export interface ToolEntry {
  written: ToolSpec;
  site: Site;
  isGuarded: boolean;
}

const keysTaken = (isGuarded: boolean): string[] => (isGuarded ? [CONFIRMATION_ARGUMENT] : []);

/** An operation as it is. */
export function wireGenerated(upstream: Upstream, operation: Operation, isGuarded: boolean): Wiring {
  const { context } = upstream;
  const slots = upstream.slotsOf(operation, { withBodyFields: false });
  checkRequiredAreFilled(slots);
  checkNoneRespells(slots);
  const layout = context.spec.api?.flattenParameters ? "flat" : "nested";
  const { input, defaults, wholeBody } = arrange(context, slots, layout, keysTaken(isGuarded));
  return { input, defaults, slots: slots.all, request: upstream.plan(slots, { wholeBody }) };
}

/** An operation with the arguments that the operator chose. */
export function wireCurated(upstream: Upstream, operation: Operation, entry: ToolEntry): Wiring {
  const { context } = upstream;
  const { written, site, isGuarded } = entry;
  const slots = upstream.slotsOf(operation, { withBodyFields: true });
  for (const [key, rule] of Object.entries(written.arguments ?? {})) {
    const at = site.at("arguments", key);
    const slot = rule.in ? slots.add(key, rule.in, at) : slots.oneNamed(key, at);
    if (slot) applyRule(context, slot, rule, at);
    else if (rule.in) at.error(`${operation.label} has no body that takes fields.`);
  }

  const given = written.input && inputAt(context, site.at("input"));
  const only = written.only ?? (given && Object.keys(given.properties ?? {}));
  if (given && written.only)
    site.at("only").error("input already says which arguments to offer, so only is not needed.");
  if (only) hideAllBut(only, slots, site.at(given ? "input" : "only"));
  checkRequiredAreFilled(slots);
  checkNoneRespells(slots);

  const arranged = arrange(context, slots, "curated", keysTaken(isGuarded));
  const dropsBody = arranged.wholeBody && only && !only.includes(BODY_ARGUMENT);
  const { input, defaults, wholeBody } = dropsBody ? withoutWholeBody(arranged, slots, site) : arranged;
  const request = upstream.plan(slots, { wholeBody, http: site.at("http") });
  if (given) checkAllAreSent(given, request, operation, site.at("input"));
  return { input: given ? heldTo(input, given) : input, defaults, slots: slots.all, request };
}

/** `site` is `only` or `input`. A name may be the document's or the one that the model sees. */
function hideAllBut(names: string[], slots: Slots, site: Site): void {
  const kept = names.flatMap((name, index) => {
    const renamed = slots.all.filter(({ rename }) => rename === name);
    if (renamed.length > 0 || name === BODY_ARGUMENT) return renamed;
    // An `input` may have arguments that only a pin's template reads.
    if (site.path.at(-1) === "input") return slots.named(name).slice(0, 1);
    return slots.oneNamed(name, site.at(index)) ?? [];
  });
  for (const slot of slots.all.filter((each) => isOffered(each) && !kept.includes(each))) {
    slot.hidden = true;
    slot.ruledAt = site;
  }
}

function withoutWholeBody({ input, defaults }: Arranged, { operation, all }: Slots, site: Site): Arranged {
  if (operation.body?.required && !all.some((slot) => slot.in === "body"))
    site.error(`${operation.label} needs a body, so ${BODY_ARGUMENT} must be offered.`);
  const { [BODY_ARGUMENT]: _dropped, ...properties } = input.properties ?? {};
  const required = input.required?.filter((key) => key !== BODY_ARGUMENT);
  return { input: { ...input, properties, required }, defaults };
}

/** The operator's own `input`, in which what the document demands of a value still holds. */
function heldTo(documented: SchemaObject, given: SchemaObject): SchemaObject {
  const properties = Object.entries(given.properties ?? {}).map(([key, schema]) => [
    key,
    { allOf: [schema, own(documented.properties, key) ?? true] },
  ]);
  const required = [...new Set([...(given.required ?? []), ...(documented.required ?? [])])];
  const { anyOf, dependentRequired } = documented;
  return {
    ...(anyOf && { anyOf }),
    ...(dependentRequired !== undefined && { dependentRequired }),
    ...given,
    properties: Object.fromEntries(properties),
    required,
  };
}

function checkAllAreSent(given: SchemaObject, request: RequestPlan, { label }: Operation, site: Site): void {
  const references = valuesOf(request).flatMap(referencesIn);
  const sent = new Set(references.map((reference) => reference.kind === "input" && reference.path[0]));
  for (const key of Object.keys(given.properties ?? {}).filter((name) => !sent.has(name)))
    site.at("properties", key).error(`${label} has no argument "${key}". Rename or add one under arguments.`);
}

function checkRequiredAreFilled({ operation: { label, body }, all }: Slots): void {
  const isNeeded = (slot: Slot) => slot.required && (slot.in !== "body" || body?.required);
  for (const slot of all.filter((each) => isNeeded(each) && each.hidden && !isFilled(each))) {
    slot.ruledAt?.error(
      `${label} requires "${slot.name}", so it must be offered, or given a value or a default.`,
    );
  }
}

/** An operator who pins a name everywhere would not expect one operation to offer it in another spelling. */
function checkNoneRespells({ all }: Slots): void {
  for (const { name, respells } of all.filter((slot) => isOffered(slot) && !slot.ruledAt)) {
    respells?.error(
      `An operation spells this "${name}", and would offer that to the model. Under api.arguments, give "${name}" a value too, or {} to offer it.`,
    );
  }
}

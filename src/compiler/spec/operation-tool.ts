import { own } from "../../catalog/json.ts";
import { valuesOf } from "../../catalog/request.ts";
import { CONFIRMATION_ARGUMENT, type Tool } from "../../catalog/tool.ts";
import { referencesIn } from "../../catalog/value.ts";
import type { Operation } from "../openapi/api.ts";
import type { Site } from "../site.ts";
import type { SpecContext } from "./context.ts";
import type { ToolSpec } from "./format.ts";
import { arrange } from "./layout.ts";
import { addSlot, applyRule, isOffered, oneSlotNamed, type Slot, slotsNamed } from "./slots.ts";
import type { Upstream } from "./upstream.ts";
import { inputAt } from "./written-schema.ts";

/** The parts of a tool that decide its request, and the slots that a preview can take values from. */
export type Wiring = Pick<Tool, "input" | "defaults" | "request"> & { slots: Slot[] };

const keysTaken = (isGuarded: boolean): string[] => (isGuarded ? [CONFIRMATION_ARGUMENT] : []);

/** An operation as it is. */
export function wireGenerated(
  context: SpecContext,
  upstream: Upstream,
  operation: Operation,
  isGuarded: boolean,
): Wiring {
  const slots = upstream.slotsOf(operation, false);
  checkRequiredAreFilled(slots, operation);
  const layout = context.spec.api?.flattenParameters ? "flat" : "nested";
  const { wholeBody, ...arranged } = arrange(context, slots, operation.body, layout, keysTaken(isGuarded));
  return { ...arranged, slots, request: upstream.plan(operation, slots, wholeBody) };
}

/** An operation with the arguments that the operator chose. */
export function wireCurated(
  context: SpecContext,
  upstream: Upstream,
  operation: Operation,
  written: ToolSpec,
  site: Site,
  isGuarded: boolean,
): Wiring {
  const slots = upstream.slotsOf(operation, true);
  for (const [key, rule] of Object.entries(written.arguments ?? {})) {
    const at = site.at("arguments", key);
    const slot = rule.in
      ? (addSlot(key, rule.in, slots, at, operation, context) ??
        at.error(`${operation.label} has no body that takes fields.`))
      : oneSlotNamed(key, slots, at, operation);
    if (slot) applyRule(context, slot, rule, at);
  }

  const given = written.input && inputAt(context, site.at("input"));
  const only = written.only ?? (given && Object.keys(given.properties ?? {}));
  if (given && written.only)
    site.at("only").error("input already says which arguments to offer, so only is not needed.");
  if (only) hideAllBut(only, slots, site.at(given ? "input" : "only"), operation, !given);
  checkRequiredAreFilled(slots, operation);

  const { wholeBody, ...arranged } = arrange(context, slots, operation.body, "curated", keysTaken(isGuarded));
  const dropsBody = wholeBody && only && !only.includes("requestBody");
  if (dropsBody) {
    delete arranged.input.properties?.requestBody;
    arranged.input.required = arranged.input.required?.filter((key) => key !== "requestBody");
    if (operation.body?.required && !slots.some((slot) => slot.in === "body"))
      site.error(`${operation.label} needs a body, so requestBody must be offered.`);
  }
  const request = upstream.plan(operation, slots, dropsBody ? undefined : wholeBody, site.at("http"));
  if (!given) return { ...arranged, slots, request };

  const used = new Set(
    valuesOf(request)
      .flatMap(referencesIn)
      .map((ref) => ref.kind === "input" && ref.path[0]),
  );
  for (const key of Object.keys(given.properties ?? {}).filter((name) => !used.has(name))) {
    site
      .at("input", "properties", key)
      .error(`${operation.label} has no argument "${key}". Rename or add one under arguments.`);
  }
  // What the document demands of a value still holds.
  const documented = arranged.input.properties;
  const properties = Object.entries(given.properties ?? {}).map(([key, schema]) => [
    key,
    { allOf: [schema, own(documented, key) ?? true] },
  ]);
  const required = [...new Set([...(given.required ?? []), ...(arranged.input.required ?? [])])];
  return {
    ...arranged,
    input: { ...given, properties: Object.fromEntries(properties), required },
    slots,
    request,
  };
}

/** A name may be the document's or the one that the model sees. */
function hideAllBut(
  names: string[],
  slots: Slot[],
  site: Site,
  operation: Operation,
  reportUnknown: boolean,
): void {
  const kept = names.flatMap((name, index) => {
    const renamed = slots.filter(({ rename }) => rename === name);
    if (renamed.length > 0 || name === "requestBody") return renamed;
    return reportUnknown
      ? (oneSlotNamed(name, slots, site.at(index), operation) ?? [])
      : slotsNamed(name, slots).slice(0, 1);
  });
  for (const slot of slots.filter((each) => isOffered(each) && !kept.includes(each))) {
    slot.hidden = true;
    slot.ruledAt = site;
  }
}

function checkRequiredAreFilled(slots: Slot[], { label, body }: Operation): void {
  for (const slot of slots) {
    const isNeeded = slot.required && (slot.in !== "body" || body?.required);
    if (!isNeeded || !slot.hidden || slot.pinned || slot.default !== undefined) continue;
    slot.ruledAt?.error(
      `${label} requires "${slot.name}", so it must be offered, or given a value or a default.`,
    );
  }
}

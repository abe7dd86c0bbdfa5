import type { Schema, SchemaObject } from "../../catalog/schema.ts";
import type { Tool } from "../../catalog/tool.ts";
import type { Value } from "../../catalog/value.ts";
import type { OperationBody } from "../openapi/api.ts";
import { objectFields } from "../schema/fields.ts";
import type { SpecContext } from "./context.ts";
import { isOffered, type Slot } from "./slots.ts";
import { isLegalArgumentName } from "./written-schema.ts";

/** `nested` groups parameters by location; `flat` moves them to the root; `curated` moves body fields there too. */
export type Layout = "nested" | "flat" | "curated";

export interface Arranged extends Pick<Tool, "input" | "defaults"> {
  /** The argument that holds the whole body, or the part of it that no slot names. */
  wholeBody?: Value;
}

const BODY = "requestBody";
const PRECEDENCE: Slot["in"][] = ["path", "query", "body", "header", "cookie"];

interface Group extends SchemaObject {
  properties: Record<string, Schema>;
}

const closedObject = (): Group => ({
  type: "object",
  properties: Object.create(null),
  additionalProperties: false,
});

function offer(group: Group, key: string, schema: Schema, required: boolean): void {
  group.properties[key] = schema;
  if (required && !group.required?.includes(key)) (group.required ??= []).push(key);
}

/** Builds the input schema, and points each offered slot at its argument. `taken` are root keys in other use. */
export function arrange(
  context: SpecContext,
  slots: Slot[],
  body: OperationBody | undefined,
  layout: Layout,
  taken: string[],
): Arranged {
  const input = closedObject();
  const defaults: Arranged["defaults"] = [];
  const bodySlots = slots.filter((slot) => slot.in === "body");
  const declared = body && bodySlots.length > 0 ? objectFields(body.schema, context.lookUp) : undefined;
  const isBodyWhole = body !== undefined && Object.keys(declared?.properties ?? {}).length === 0;
  const groupOf = (slot: Slot) =>
    slot.in === "body"
      ? layout === "curated"
        ? undefined
        : BODY
      : layout === "nested"
        ? `${slot.in}Parameters`
        : undefined;

  const offered = slots.filter(isOffered);
  const keepsBodyKey = isBodyWhole || (layout !== "curated" && bodySlots.length > 0);
  const rootKeys = nameRootKeys(
    offered.filter((slot) => !groupOf(slot)),
    keepsBodyKey ? [...taken, BODY] : taken,
  );
  const groups = new Map<string, Group>();
  const group = (name: string) => groups.get(name) ?? (groups.set(name, closedObject()).get(name) as Group);
  // The fields of an optional body are required only of a call that sends one.
  const sendsBody =
    (body?.required ?? true) || bodySlots.some((slot) => slot.pinned || slot.default !== undefined);

  for (const slot of offered) {
    const groupName = groupOf(slot);
    const key = rootKeys.get(slot) ?? slot.rename ?? slot.name;
    const path = groupName ? [groupName, key] : [key];
    const needed = slot.required && slot.default === undefined;
    const alwaysNeeded =
      needed && (slot.in !== "body" || sendsBody || slot.ruledAt?.at("required").value === true);
    if (groupName && key in group(groupName).properties)
      slot.ruledAt?.error(`Two arguments would be named "${key}".`);
    if (groupName) offer(group(groupName), key, slot.schema, needed);
    offer(input, groupName ?? key, groupName ? group(groupName) : slot.schema, alwaysNeeded);
    if (slot.default !== undefined) defaults.push({ path, value: slot.default });
    slot.value = { kind: "input", path };
  }

  const takesOtherFields = layout !== "curated" && declared?.open && !bodySlots.some((slot) => slot.rename);
  if (body && isBodyWhole)
    offer(
      input,
      BODY,
      groups.has(BODY)
        ? { allOf: [body.schema, { ...group(BODY), additionalProperties: true }] }
        : body.schema,
      body.required,
    );
  else if (takesOtherFields)
    offer(input, BODY, Object.assign(group(BODY), { additionalProperties: true }), false);
  return {
    input,
    ...(defaults.length > 0 && { defaults }),
    ...((isBodyWhole || takesOtherFields) && { wholeBody: { kind: "input", path: [BODY] } }),
  };
}

/** The operator's names come first, then those that are legal as they are, and then the mended ones. */
function nameRootKeys(slots: Slot[], alreadyTaken: string[]): Map<Slot, string> {
  const taken = new Set(alreadyTaken);
  const keys = new Map<Slot, string>();
  const claim = (slot: Slot, key: string | undefined) => {
    if (keys.has(slot) || key === undefined || !isLegalArgumentName(key) || taken.has(key)) return;
    keys.set(slot, key);
    taken.add(key);
  };
  const ordered = slots.toSorted((a, b) => PRECEDENCE.indexOf(a.in) - PRECEDENCE.indexOf(b.in));

  for (const slot of ordered.filter(({ rename }) => rename !== undefined)) {
    claim(slot, slot.rename);
    if (!keys.has(slot))
      slot.ruledAt
        ?.at("name")
        .error(
          `The name "${slot.rename}" is taken, or is not at most 64 letters, digits, dots, dashes or underscores.`,
        );
  }
  for (const slot of ordered) claim(slot, slot.name);
  for (const slot of ordered) {
    const mended = mend(slot.name);
    claim(slot, mended);
    for (let count = 1; !keys.has(slot); count++)
      claim(slot, `${slot.in}_${mended}${count > 1 ? `_${count}` : ""}`);
  }
  return keys;
}

/** `due<` and `due>` are different filters, so their marks become words. */
const MARKS: Record<string, string> = { "<": "_lt_", ">": "_gt_", "!": "_not_" };

function mend(name: string): string {
  const worded = name.replace(/[<>!]/g, (mark) => MARKS[mark] ?? "");
  return (
    worded
      .split(/[^a-zA-Z0-9.-]+/)
      .filter(Boolean)
      .join("_")
      .slice(0, 52) || "value"
  );
}

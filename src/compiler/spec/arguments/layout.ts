import { BODY_GROUP } from "../../../discovery/arguments/groups.ts";
import { flattener } from "../../../formats/json-schema/flatten.ts";
import type { Schema, SchemaObject } from "../../../formats/json-schema/schema.ts";
import type { Tool } from "../../../catalog/tool.ts";
import type { Value } from "../../../catalog/value.ts";
import type { OperationBody } from "../../openapi/api.ts";
import type { SpecContext } from "../file/context.ts";
import { nameRootKeys } from "./root-keys.ts";
import { isFilled, isOffered, type RequestParam, type RequestParams } from "./params.ts";

/** `nested` groups parameters by location; `flat` moves them to the root; `curated` moves body fields there too. */
type Layout = "nested" | "flat" | "curated";

export interface Arranged extends Pick<Tool, "input" | "defaults"> {
  /** The argument that holds the whole body, or the part of it that no param names. */
  wholeBody?: Value;
}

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

/** The object that holds this param's argument, or undefined for the input's root. */
function groupNameOf(param: RequestParam, layout: Layout): string | undefined {
  if (param.in === "body") return layout === "curated" ? undefined : BODY_GROUP;
  return layout === "nested" ? `${param.in}Parameters` : undefined;
}

const isNeeded = (param: RequestParam): boolean => param.required && !isFilled(param);

/** Builds the input schema, and points each offered param at its argument. `taken` are root keys in other use. */
export function arrange(
  context: SpecContext,
  params: RequestParams,
  layout: Layout,
  taken: string[],
): Arranged {
  const { body } = params.operation;
  const bodyParams = params.all.filter((param) => param.in === "body");
  const declared = bodyParams.length > 0 ? params.bodyFields : undefined;
  const isBodyWhole = body !== undefined && Object.keys(declared?.properties ?? {}).length === 0;
  const isAlwaysSent = (body?.required ?? true) || bodyParams.some(isFilled);

  const offered = params.all.filter(isOffered);
  const keepsBodyKey = isBodyWhole || (layout !== "curated" && bodyParams.length > 0);
  const rootKeys = nameRootKeys(
    offered.filter((param) => !groupNameOf(param, layout)),
    keepsBodyKey ? [...taken, BODY_GROUP] : taken,
  );
  const keyOf = (param: RequestParam) => rootKeys.get(param) ?? param.rename ?? param.name;

  const input = closedObject();
  const groups: Record<string, Group> = {};
  const defaults: Arranged["defaults"] = [];
  for (const param of offered) {
    const [groupName, key] = [groupNameOf(param, layout), keyOf(param)];
    // The fields of an optional body are required only of a call that sends one.
    const isAlwaysNeeded = isNeeded(param) && (param.in !== "body" || isAlwaysSent || !!param.requiredByRule);
    if (groupName) {
      const group = (groups[groupName] ??= closedObject());
      if (key in group.properties) param.configuredAt?.error(`Two arguments would be named "${key}".`);
      offer(group, key, param.schema, isNeeded(param));
      offer(input, groupName, group, isAlwaysNeeded);
    } else {
      offer(input, key, param.schema, isAlwaysNeeded);
    }
    const path = groupName ? [groupName, key] : [key];
    if (param.default !== undefined) defaults.push({ path, value: param.default });
    param.value = { kind: "input", path };
  }

  const arranged = { input, ...(defaults.length > 0 && { defaults }) };
  const wholeBody: Value = { kind: "input", path: [BODY_GROUP] };
  if (!body) return arranged;
  if (isBodyWhole) {
    const added = groups[BODY_GROUP];
    const schema = added ? { allOf: [body.schema, { ...added, additionalProperties: true }] } : body.schema;
    offer(input, BODY_GROUP, schema, body.required);
    return { ...arranged, wholeBody };
  }

  const holder = layout === "curated" ? input : (groups[BODY_GROUP] ?? closedObject());
  if (isAlwaysSent) requireOneBranch(holder, branchesOf(context, body, bodyParams), keyOf);
  else if (holder === input) requireTogether(input, bodyParams.filter(isOffered), keyOf);
  if (holder === input || !declared?.open || bodyParams.some((param) => param.rename)) return arranged;
  offer(input, BODY_GROUP, { ...holder, additionalProperties: true }, false);
  return { ...arranged, wholeBody };
}

/**
 * For each branch of the body's union whose required fields are all available: those that the caller must
 * give.
 */
function branchesOf(
  { lookUp }: SpecContext,
  body: OperationBody,
  bodyParams: RequestParam[],
): RequestParam[][] {
  const flatten = flattener(lookUp);
  const unfilled = bodyParams.filter((param) => !isFilled(param) && param.requiredByRule !== false);
  return (flatten(body.schema).anyOf ?? [])
    .map((branch) => unfilled.filter(({ name }) => flatten(branch).required?.includes(name)))
    .filter((needed) => needed.every(isOffered));
}

/**
 * A union's fields are offered together, each optional. This requires all the fields of at least one branch.
 */
function requireOneBranch(
  holder: Group,
  branches: RequestParam[][],
  keyOf: (param: RequestParam) => string,
): void {
  if (branches.length > 0 && branches.every((needed) => needed.length > 0))
    holder.anyOf = branches.map((needed) => ({ required: needed.map(keyOf) }));
}

/** Giving any field sends the optional body, so its required fields must then be given too. */
function requireTogether(
  holder: Group,
  fields: RequestParam[],
  keyOf: (param: RequestParam) => string,
): void {
  const needed = fields.filter(isNeeded).map(keyOf);
  if (needed.length > 0)
    holder.dependentRequired = Object.fromEntries(fields.map((param) => [keyOf(param), needed]));
}

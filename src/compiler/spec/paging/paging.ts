import { bodyKeysOf, bodySlot, type PagingPlan, type Slot } from "../../../catalog/paging.ts";
import type { RequestPlan } from "../../../catalog/request.ts";
import { type Flatten, flattener } from "../../../formats/json-schema/flatten.ts";
import type { SchemaObject } from "../../../formats/json-schema/schema.ts";
import { isCounter, isPosition } from "../../../policy/paging-names.ts";
import { isFixed } from "../../../policy/slots.ts";
import type { Operation } from "../../openapi/api.ts";
import { inferPaging } from "../../paging/infer.ts";
import { inputsOfOperation, inputsOfRequest } from "../../paging/inputs.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { RequestParam } from "../arguments/params.ts";
import type { SpecContext } from "../file/context.ts";
import type { PagingSpec } from "../file/paging-format.ts";
import type { Upstream } from "../request/upstream.ts";
import { warnOfMisspeltFields } from "./misspelt.ts";
import { checkPaging, mergePaging, writtenPaging } from "./written.ts";

interface Read {
  request: RequestPlan;
  input: SchemaObject;
  params: RequestParam[];
  isRead: boolean;
  /** Both absent for a hand-written request. */
  upstream?: Upstream;
  operation?: Operation;
  /** The tool's own `paging` key. */
  own?: { written: PagingSpec | "off" | undefined; node: SourceNode };
}

/** The request, with how its pages follow. */
export function withPaging(context: SpecContext, read: Read): RequestPlan {
  const { request, operation, own } = read;
  if (!read.isRead) {
    if (typeof own?.written === "object")
      own.node.error("Only a read has pages. If this is one, set annotations.readOnlyHint.");
    return request;
  }
  if ((own?.written ?? (operation && context.spec.api?.paging)) === "off")
    return { ...request, paging: "off" };

  const flatten = flattenerOf(context);
  const inputs = operation
    ? inputsOfOperation(operation, flatten)
    : inputsOfRequest(request, read.input, flatten);
  let plan = inferPaging(inputs, operation?.outlineResponse());
  const shared = read.upstream && operation && sharedPaging(read.upstream);
  if (shared) {
    const { slot } = shared.plan;
    const mayBeList = plan !== undefined || !operation.path.endsWith("}");
    const applies = shared.isDeclared
      ? inputs.some((input) => input.slot === slot)
      : mayBeList && (request.body || !bodyKeysOf(slot ?? ""));
    if (applies) plan = mergePaging(plan, shared.plan);
  }
  if (typeof own?.written === "object") {
    checkPaging(own.written, own.node);
    const written = writtenPaging(own.written);
    if (operation) warnOfMisspeltFields(written, [operation], own.node);
    plan = mergePaging(plan, written);
  }
  // A page in the path cannot be followed, since paging never changes a path.
  if (request.path.some((part) => typeof part !== "string" && isCounter(part.name)))
    plan ??= { by: "unknown" };
  if (!plan) return request;

  plan.hidden = hiddenSlots(read.params, plan);
  if (typeof own?.written === "object")
    checkSlot(writtenPaging(own.written).slot, { ...request, paging: plan }, own.node);
  return { ...request, paging: plan };
}

/** The paging parameters that are only hidden from the model. Unlike pinned ones, paging may still set them. */
function hiddenSlots(params: RequestParam[], plan: PagingPlan): Slot[] | undefined {
  const slots = params.flatMap(({ in: place, name, hidden, pinned, tightened }) => {
    if (!hidden || pinned || tightened || (place !== "query" && place !== "body")) return [];
    const slot = place === "body" ? bodySlot([name]) : name;
    if (plan.slot === slot || [`${slot}/`, `${slot}[`].some((start) => plan.slot?.startsWith(start)))
      return plan.slot ?? [];
    return isPosition(slot) ? slot : [];
  });
  return slots.length > 0 ? slots : undefined;
}

function checkSlot(slot: Slot | undefined, request: RequestPlan, node: SourceNode): void {
  if (slot === undefined) return;
  if (bodyKeysOf(slot) && ["GET", "HEAD"].includes(request.method))
    node.error(`A ${request.method} has no body. Name a query parameter.`);
  else if (isFixed(request, slot))
    node.error(
      "The request fixes this parameter, and paging never changes a fixed value. Leave it out of the request.",
    );
}

const flatteners = new WeakMap<SpecContext, Flatten>();

function flattenerOf(context: SpecContext): Flatten {
  const flatten = flatteners.get(context) ?? flattener(context.lookUp);
  flatteners.set(context, flatten);
  return flatten;
}

const sharedPlans = new WeakMap<Upstream, { plan: Partial<PagingPlan>; isDeclared: boolean }>();

/** `api.paging`. It is for the reads that declare its parameter or, if none does, for all that may give a list. */
function sharedPaging(upstream: Upstream) {
  const { context, api } = upstream;
  const written = context.spec.api?.paging;
  if (typeof written !== "object") return undefined;
  if (!sharedPlans.has(upstream)) {
    const node = context.root.at("api", "paging");
    checkPaging(written, node);
    const plan = writtenPaging(written);
    warnOfMisspeltFields(plan, api.operations, node);
    const isDeclared = api.operations.some((operation) =>
      inputsOfOperation(operation, flattenerOf(context)).some(({ slot }) => slot === plan.slot),
    );
    sharedPlans.set(upstream, { plan, isDeclared });
  }
  return sharedPlans.get(upstream);
}

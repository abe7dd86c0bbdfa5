import { own } from "../../catalog/json.ts";
import type { RequestPlan } from "../../catalog/request.ts";
import type { SchemaObject } from "../../catalog/schema.ts";
import { CONFIRMATION_ARGUMENT, type Guard, type Hints, type OutputPlan } from "../../catalog/tool.ts";
import type { Value } from "../../catalog/value.ts";
import type { Operation } from "../openapi/api.ts";
import type { Site } from "../site.ts";
import type { SpecContext } from "./context.ts";
import type { PreviewSpec, ToolSpec } from "./format.ts";
import { compileHttp } from "./http.ts";
import type { Wiring } from "./operation-tool.ts";
import { expressionAt } from "./output.ts";
import { oneSlotNamed, type Slot } from "./slots.ts";
import { messageAt, templatedAt } from "./template.ts";
import { type Upstream, usableOperationAt } from "./upstream.ts";

/** Whether `api.confirm` covers a tool with these hints. */
export function isGuardedByDefault({ spec }: SpecContext, hints: Hints): boolean {
  const covered = spec.api?.confirm;
  return (
    !hints.readOnlyHint && (covered === "writes" || (covered === "destructive" && hints.destructiveHint))
  );
}

export function withConfirmation(input: SchemaObject): SchemaObject {
  const description =
    "Leave out at first: the call then only shows a preview, and gives the value to send here.";
  return {
    ...input,
    properties: { ...input.properties, [CONFIRMATION_ARGUMENT]: { type: "string", description } },
  };
}

export function compileGuard(
  context: SpecContext,
  upstream: Upstream | undefined,
  written: ToolSpec["confirm"],
  site: Site,
  guarded: Wiring,
  output: OutputPlan,
): Guard {
  if (typeof written !== "object") return { by: "caller" };
  const at = site.at("preview");
  const request = written.preview && previewRequest(context, upstream, written.preview, at, guarded);
  const select = written.preview?.select && expressionAt(at.at("select"));
  return {
    by: written.by ?? "caller",
    message: written.message === undefined ? undefined : messageAt(site.at("message")),
    preview: request && {
      request,
      output: { maxOutputChars: output.maxOutputChars, redact: output.redact, select },
    },
  };
}

function previewRequest(
  context: SpecContext,
  upstream: Upstream | undefined,
  preview: PreviewSpec,
  site: Site,
  guarded: Wiring,
): RequestPlan | undefined {
  if (Boolean(preview.operation) === Boolean(preview.http?.url))
    return site.error("A preview needs either operation or http.url.");
  const checkReads = (reads: boolean) => {
    if (!reads && !preview.readOnly)
      site.error(
        "A preview runs before anyone has agreed, so it must be a read. If this request changes nothing, say readOnly: true.",
      );
  };
  if (preview.http?.url) {
    if (preview.arguments)
      site.at("arguments").error("arguments goes with operation. With http, use templates.");
    const request = compileHttp(context, preview.http, site.at("http"));
    checkReads(request.method === "GET");
    return request;
  }

  const operation = usableOperationAt(site, upstream);
  if (!upstream || !operation) return undefined;
  checkReads(operation.hints.readOnlyHint);
  return upstream.plan(
    operation,
    previewSlots(upstream.slotsOf(operation, true), preview, site, operation, guarded),
    undefined,
    site.at("http"),
  );
}

/** What the preview requires, or the tool pins, is taken from the tool's argument of the same name. */
function previewSlots(
  slots: Slot[],
  preview: PreviewSpec,
  site: Site,
  operation: Operation,
  guarded: Wiring,
): Slot[] {
  for (const key of Object.keys(preview.arguments ?? {})) {
    const at = site.at("arguments", key);
    const slot = oneSlotNamed(key, slots, at, operation);
    if (slot?.pinned) at.error(`"${key}" is pinned by api.arguments.`);
    else if (slot) slot.value = templatedAt(at, slot.in !== "body");
  }
  for (const slot of slots.filter(({ value }) => value === undefined)) {
    const namesakes = guarded.slots.filter(({ name }) => name === slot.name);
    const twin = namesakes.find((other) => other.in === slot.in) ?? namesakes[0];
    if (!slot.required && !twin?.pinned) continue;
    const argument: Value | undefined =
      own(guarded.input.properties, slot.name) === undefined
        ? undefined
        : { kind: "input", path: [slot.name] };
    slot.value = twin?.value ?? argument;
    slot.default = twin?.default ?? slot.default;
    if (!slot.value && slot.default === undefined) {
      site.error(
        `The preview ${operation.label} requires "${slot.name}". Give it under arguments, such as ${slot.name}: "{{input.id}}".`,
      );
    }
  }
  return slots;
}

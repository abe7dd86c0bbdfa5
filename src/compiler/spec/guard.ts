import { own } from "../../formats/json/objects.ts";
import type { RequestPlan } from "../../catalog/request.ts";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import { CONFIRMATION_ARGUMENT, type Guard, type Hints, type OutputPlan } from "../../catalog/tool.ts";
import { hintsOf } from "../openapi/hints.ts";
import type { Site } from "../site.ts";
import type { SpecContext } from "./context.ts";
import type { PreviewSpec } from "./format.ts";
import { compileHttp } from "./http.ts";
import { namingOf } from "./naming.ts";
import type { ToolEntry, Wiring } from "./operation-tool.ts";
import { expressionAt } from "./output.ts";
import { isFilled, isOffered, type Slots } from "./slots.ts";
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
  { written: { confirm }, site }: ToolEntry,
  guarded: Wiring & { output: OutputPlan },
): Guard {
  if (typeof confirm !== "object") return { by: "caller" };
  const { by = "caller", message, preview } = confirm;
  const guard = { by, message: message ? messageAt(site.at("confirm", "message")) : undefined };
  if (!preview) return guard;

  const at = site.at("confirm", "preview");
  const request = previewRequest(context, upstream, { preview, site: at, guarded });
  const { maxOutputChars, redact } = guarded.output;
  const select = preview.select && expressionAt(at.at("select"));
  return { ...guard, preview: request && { request, output: { maxOutputChars, redact, select } } };
}

interface PreviewEntry {
  preview: PreviewSpec;
  site: Site;
  guarded: Wiring;
}

function previewRequest(
  context: SpecContext,
  upstream: Upstream | undefined,
  entry: PreviewEntry,
): RequestPlan | undefined {
  const { preview, site } = entry;
  if (Boolean(preview.operation) === Boolean(preview.http?.url))
    return site.error("A preview needs either operation or http.url.");
  if (preview.http?.url) {
    if (preview.arguments)
      site.at("arguments").error("arguments goes with operation. With http, use templates.");
    const request = compileHttp(context, preview.http, site.at("http"));
    if (!hintsOf(namingOf(preview.http)).readOnlyHint) checkIsVouchedFor(entry);
    return request;
  }

  const operation = usableOperationAt(site, upstream);
  if (!upstream || !operation) return undefined;
  if (!operation.hints.readOnlyHint) checkIsVouchedFor(entry);
  const slots = upstream.slotsOf(operation, { withBodyFields: true });
  fillFromArguments(slots, entry);
  fillFromNamesakes(slots, entry);
  return upstream.plan(slots, { http: site.at("http") });
}

function checkIsVouchedFor({ preview, site }: PreviewEntry): void {
  if (preview.readOnly) return;
  site.error(
    "A preview runs before anyone has agreed, so it must be a read. If this request changes nothing, say readOnly: true.",
  );
}

function fillFromArguments(slots: Slots, { preview, site }: PreviewEntry): void {
  for (const key of Object.keys(preview.arguments ?? {})) {
    const at = site.at("arguments", key);
    const slot = slots.oneNamed(key, at);
    if (slot?.pinned) at.error(`"${key}" is pinned by api.arguments.`);
    else if (slot) slot.value = templatedAt(at, slot.in !== "body");
  }
}

/** What the preview requires or shares, or the tool pins, is taken from the tool's argument of the same name. */
function fillFromNamesakes({ operation, all }: Slots, { site, guarded }: PreviewEntry): void {
  for (const slot of all.filter(({ value }) => value === undefined)) {
    const namesakes = guarded.slots.filter(({ name }) => name === slot.name);
    const twin = namesakes.find((other) => other.in === slot.in) ?? namesakes[0];
    // An optional argument may choose the records. Only a GET takes headers: another could spend an idempotency key.
    const mayShare = operation.method === "GET" || (operation.hints.readOnlyHint && slot.in !== "header");
    const isShared = mayShare && twin?.in === slot.in && (isOffered(twin) || isFilled(twin));
    if (!slot.required && !twin?.pinned && !isShared) continue;
    const isArgument = own(guarded.input.properties, slot.name) !== undefined;
    slot.value = twin?.value ?? (isArgument ? { kind: "input", path: [slot.name] } : undefined);
    slot.default = twin?.default ?? slot.default;
    if (slot.value || slot.default !== undefined) continue;
    site.error(
      `The preview ${operation.label} requires "${slot.name}". Give it under arguments, such as ${slot.name}: "{{input.id}}".`,
    );
  }
}

import { isDeepStrictEqual } from "node:util";
import { Ajv2020 } from "ajv/dist/2020.js";
import { argumentsOf, isJsonType, type Call } from "./calls.ts";
import { follow, nodeOf, type Node } from "./document.ts";
import type { Observed } from "./recorder.ts";
import { referenceRequest } from "./reference.ts";
import { settle } from "./settled.ts";
import { readWire, type Wire } from "./wire.ts";

export interface Outcome {
  verdict: "same" | "settled" | "unsettled" | "no arguments" | "no reference" | "skipped";
  reason?: string;
  detail?: string;
}

const ajv = new Ajv2020({ strict: false, validateFormats: false, multipleOfPrecision: 8 });
const shown = (value: unknown): string => String(JSON.stringify(value)).slice(0, 400);
const unsettled = (reason: string, detail: string): Outcome => ({ verdict: "unsettled", reason, detail });

export async function judge(
  document: Node,
  call: Call,
  { listed, request, text }: Observed,
): Promise<Outcome> {
  if (!listed) return text ? { verdict: "skipped", reason: text } : unsettled("no tool", "");
  if (!request && text?.includes("is an empty object") && JSON.stringify(argumentsOf(call)).includes(":{}"))
    return { verdict: "settled", reason: "an empty object that a query or a form would lose is refused" };
  if (!request) return unsettled("refused", shown(text));
  const isAllowed = ajv.validate(listed, argumentsOf(call));
  ajv.removeSchema(listed);
  if (!isAllowed) return unsettled("the listed schema refuses what the Worker took", ajv.errorsText());

  const headerNames = call.parameters.flatMap(({ declared }) =>
    declared.in === "header" ? [String(declared.name)] : [],
  );
  const origin = new URL(request.url).origin;
  const ours = await readWire(request, headerNames);
  let theirs: Wire;
  try {
    theirs = await readWire(
      referenceRequest(document, withBytes(document, call, listed), origin),
      headerNames,
    );
  } catch (error) {
    return { verdict: "no reference", reason: String(error).slice(0, 80), detail: shown(argumentsOf(call)) };
  }

  const reasons = new Set<string>();
  for (const part of Object.keys(ours) as (keyof Wire)[]) {
    if (isDeepStrictEqual(ours[part], theirs[part])) continue;
    const reason = settle(call, part, ours, theirs);
    if (!reason)
      return unsettled(
        part,
        `ours   ${shown(only(ours[part], theirs[part]))}\n          theirs ${shown(only(theirs[part], ours[part]))}`,
      );
    reasons.add(reason);
  }
  return reasons.size > 0 ? { verdict: "settled", reason: [...reasons][0] } : { verdict: "same" };
}

/** A body that the tool asks for as base64 is given to `swagger-client` as the bytes themselves. */
function withBytes(document: Node, call: Call, listed: Node): Call {
  const isBase64 = nodeOf(nodeOf(listed.properties).requestBody).contentEncoding === "base64";
  const staysBase64 = /^(byte|base64)$/.test(String(follow(document, call.body?.media.schema).format));
  if (!call.body || !isBase64 || staysBase64 || isJsonType(call.body.mediaType)) return call;
  return { ...call, body: { ...call.body, value: atob(String(call.body.value)) } };
}

/** Of two lists, the items that only the first has. */
function only(first: unknown, second: unknown): unknown {
  if (!Array.isArray(first) || !Array.isArray(second)) return first;
  return first.filter((item) => !second.some((other) => isDeepStrictEqual(item, other)));
}

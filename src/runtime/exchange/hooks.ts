import { isSecure } from "../../catalog/server.ts";
import type { Call } from "../core/call.ts";
import { runHook } from "../core/run-hook.ts";
import { misconfigured } from "../core/tool-error.ts";
import type { ToolValue } from "../core/tool-result.ts";
import { isCredentialParameter, isPlainlyToken } from "../../policy/redaction/recognise.ts";
import type { Redactor } from "../redaction/redactor.ts";
import { readJson } from "../response/json-body.ts";
import type { SendOptions } from "../upstream/send.ts";
import type { PreparedExchange } from "./prepare.ts";

/** The operator's `signRequest`, held to the rules for credentials. */
export function signerFor(
  call: Call,
  { request: first, credentials }: PreparedExchange,
): SendOptions["sign"] {
  const { signRequest } = call.hooks;
  if (!signRequest) return undefined;
  return async (url, init) => {
    if (url.origin !== first.url.origin) return {};
    const added = await runHook(call, async (told) =>
      Object.fromEntries(new Headers((await signRequest(new Request(url, init), told)) ?? {})),
    );
    for (const [name, value] of Object.entries(added)) {
      if (!isCredentialParameter(name) && !isPlainlyToken(name, value)) continue;
      if (!isSecure(url, call.server.info.binding))
        throw misconfigured("Credentials are never sent over plain http.");
      credentials.push(value);
    }
    return added;
  };
}

/** The value as the operator's `afterCall` leaves it. */
export async function afterHook(call: Call, read: ToolValue, redactor: Redactor): Promise<ToolValue> {
  const { afterCall } = call.hooks;
  if (!afterCall || (read.type !== "json" && read.type !== "text")) return read;
  return runHook(call, async (told): Promise<ToolValue> => {
    // A hook that returns nothing may have changed the value in place.
    const returned = await afterCall(read.value, told);
    const value = returned === undefined ? read.value : returned;
    if (read.type === "text" && typeof value === "string")
      return { type: "text", value: redactor.redact(value) };
    return { type: "json", value: readJson(JSON.stringify(value), redactor)?.value ?? null };
  });
}

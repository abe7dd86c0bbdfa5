import { hostOf } from "../../formats/http/hosts.ts";
import type { Call } from "../core/call.ts";
import type { ToolResult } from "../core/tool-result.ts";
import { sendWithToken } from "../credentials/client-credentials.ts";
import { holdStored } from "../credentials/stored.ts";
import { MemoryBudget } from "../limits/memory-budget.ts";
import { callerAudience, noteNamesSent, redactorFor, requestCredentials } from "../redaction/held.ts";
import { shownHeaders } from "../response/headers.ts";
import type { JsonBody } from "../response/json-body.ts";
import { checkOutputSchema } from "../response/output-schema.ts";
import { partialOf } from "../response/partial.ts";
import { readValue } from "../response/read.ts";
import { cancellableUntilSent } from "../upstream/cancel.ts";
import { send } from "../upstream/send.ts";
import { afterHook, signerFor } from "./hooks.ts";
import type { PreparedExchange } from "./prepare.ts";

/** Sends one request, and turns its response into a result that holds no credential. */
export async function runExchange(call: Call, exchange: PreparedExchange): Promise<ToolResult> {
  const { request, output, pager } = exchange;
  const { server, tool, state, fetch } = call;
  const host = hostOf(request.url);
  const budget = new MemoryBudget();
  try {
    const options = {
      fetch,
      state,
      budget,
      signal: cancellableUntilSent(call),
      sign: signerFor(call, exchange),
    };
    noteNamesSent(host, exchange.credentialNames);
    const response = await (request.client
      ? sendWithToken(call, request, request.client, options)
      : send(request, options));

    // A forwarded value is hidden from other callers only once the API has accepted it. Otherwise a caller
    // could blank out others' data by sending it as a credential.
    const isVouchedFor = response.status < 300 && !server.info.public;
    for (const credential of exchange.credentials)
      requestCredentials.hold(credential, [isVouchedFor ? host : callerAudience(call)]);
    holdStored(call);
    const redactor = redactorFor(call, [host, hostOf(response.url)]);

    const readPage = (json?: JsonBody) => pager?.read(response.headers, redactor, json);
    const read = readValue(call, response, output, redactor, readPage);
    if (read.type === "text") readPage();
    if (read.type === "empty") readPage({ text: "", value: null });
    const value = await afterHook(call, read, redactor);
    if (output.schema && value.type === "json") checkOutputSchema(value.value, output.schema);
    return {
      ...value,
      ok: true,
      server: server.info.name,
      tool,
      status: response.status,
      headers: value.type === "message" ? {} : shownHeaders(response, output, redactor),
      partial: value.type === "message" ? undefined : partialOf(response),
      isRedacted: redactor.hasFound,
      effect: state.effect,
      paging: await pager?.pagingOf(value),
    };
  } finally {
    budget.release();
  }
}

import { hostOf } from "../../formats/http/hosts.ts";
import type { OutputPlan } from "../../catalog/tool.ts";
import { callerAudience, noteNamesSent, redactorFor, requestCredentials } from "../redaction/held.ts";
import { shape } from "../response/read.ts";
import { MemoryBudget } from "../limits/memory-budget.ts";
import { sendWithToken } from "../credentials/client-credentials.ts";
import { send } from "../upstream/send.ts";
import type { Call, Result } from "../core/call.ts";
import type { PreparedRequest } from "./prepare.ts";

/** Sends one request, and turns its response into a result that holds no secret. */
export async function execute(call: Call, request: PreparedRequest, output: OutputPlan): Promise<Result> {
  const budget = new MemoryBudget();
  try {
    const sending = { ...call, budget };
    const host = hostOf(request.url);
    noteNamesSent(host, request.credentialNames);
    const response = await (request.client
      ? sendWithToken(request, request.client, sending)
      : send(request, sending));

    // A caller must not be able to blank out others' data by calling it a credential.
    const isVouchedFor = response.status < 300 && !call.store.info.public;
    for (const credential of request.credentials)
      requestCredentials.hold(credential, [isVouchedFor ? host : callerAudience(call)]);
    return shape(response, output, redactorFor(call, [host, hostOf(response.url)]), call);
  } finally {
    budget.release();
  }
}

import { hostOf } from "../../catalog/hosts.ts";
import type { OutputPlan } from "../../catalog/tool.ts";
import { callerAudience, noteNamesSent, redactorFor, requestCredentials } from "../redaction/held.ts";
import { shape } from "../results/shape.ts";
import { Allowance } from "../upstream/allowance.ts";
import { sendWithToken } from "../upstream/client-credentials.ts";
import { send } from "../upstream/send.ts";
import type { Call, Result } from "./call.ts";
import type { PreparedRequest } from "./prepare.ts";

/** Sends one request, and turns its response into a result that holds no secret. */
export async function execute(call: Call, request: PreparedRequest, output: OutputPlan): Promise<Result> {
  const allowance = new Allowance();
  try {
    const sending = { ...call, allowance };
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
    allowance.release();
  }
}

import type { OutputPlan } from "../../catalog/tool.ts";
import { redactorFor } from "../results/redactor.ts";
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
    const response = await (request.client
      ? sendWithToken(request, request.client, sending)
      : send(request, sending));
    return shape(response, output, redactorFor(request.scope.sensitiveValues()), call);
  } finally {
    allowance.release();
  }
}

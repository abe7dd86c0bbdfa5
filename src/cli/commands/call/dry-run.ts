import type { CallToolResult } from "@modelcontextprotocol/client";
import { type Request, Response } from "miniflare";
import { allToolsOf } from "../../../compiler/types/compiled.ts";
import { randomKey } from "../../env/key.ts";
import { compileOne } from "../../project/compile.ts";
import { plain, printJson } from "../../terminal/output.ts";
import { localVars } from "../../env/vars.ts";
import { targetOf } from "../../project/target.ts";
import {
  capture,
  type CapturedRequest,
  MASKED_GRANT,
  maskSecrets,
  requestText,
} from "../../workerd/capture.ts";
import { callInRuntime, type LocalCall } from "./local.ts";

/**
 * Prints the requests that a call would make. The Worker is given no real secret and no network.
 * If it makes no request, the result is returned, and says why.
 */
export async function dryRun(call: LocalCall, asJson = false): Promise<CallToolResult | undefined> {
  const { project, server } = await compileOne(call.project, call.server);
  const vars = { ...(await localVars(call, project)), ...maskSecrets(server.info, project.settings) };

  const tool = targetOf(server, call);
  if (tool?.confirm) console.error(`${tool.name} is guarded: this is what it sends once confirmed.`);
  if (tool?.kind === "script")
    console.error(
      `${tool.name} is a script. It gets no real answers here, so it may send more than this, writes too.`,
    );
  for (const each of allToolsOf(server)) delete each.confirm;

  const requests: CapturedRequest[] = [];
  async function outbound(request: Request): Promise<Response> {
    requests.push(await capture(request));
    // The Worker's first request may be for a token, and other responses are ignored.
    return Response.json(MASKED_GRANT);
  }
  const result = await callInRuntime(call, project, randomKey(), { vars, outbound });
  if (requests.length === 0) return result;
  if (asJson) printJson({ requests });
  else console.log(plain(requests.map(requestText).join("\n\n")));
  return undefined;
}

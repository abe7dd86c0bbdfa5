import { isUtf8 } from "node:buffer";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { type Request, Response } from "miniflare";
import { withUsedTools } from "../../../catalog/tool.ts";
import { isTransportHeader } from "../../../formats/http/headers.ts";
import { requiredEnv } from "../../../policy/required-env.ts";
import { randomKey } from "../../env/key.ts";
import { compileOne } from "../../project/compile.ts";
import { plain, printJson } from "../../terminal/output.ts";
import { localVars } from "../../env/vars.ts";
import { callInRuntime, type LocalCall, targetOf } from "./local.ts";

interface CapturedRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

/** Headers that the local runtime adds, and the tool does not. */
const isAddedByRuntime = (name: string): boolean =>
  isTransportHeader(name) || /^(?:accept-encoding|cf-worker|mf-.*)$/.test(name);

/** A placeholder for a secret. It needs no escaping in a URL, a header or a form. */
const masked = (name: string): string => `MASKED_${name}`;

/**
 * Prints the requests that a call would make. The Worker is given no real secret and no network.
 * If it makes no request, the result is returned, and says why.
 */
export async function dryRun(call: LocalCall, asJson = false): Promise<CallToolResult | undefined> {
  const { project, server } = await compileOne(call.project, call.server);
  const vars = await localVars(call, project);
  for (const { name, kind } of requiredEnv(server.info, project.settings))
    if (kind === "secret") vars[name] = masked(name);

  const tool = targetOf(server, call);
  if (tool?.confirm) console.error(`${tool.name} is guarded: this is what it sends once confirmed.`);
  for (const each of withUsedTools(server.tools.map((compiled) => compiled.tool))) delete each.confirm;

  const requests: CapturedRequest[] = [];
  async function outbound(request: Request): Promise<Response> {
    requests.push(await capture(request));
    // The Worker's first request may be for a token, and other responses are ignored.
    return Response.json({ access_token: masked("ACCESS_TOKEN") });
  }
  const result = await callInRuntime(call, project, randomKey(), { vars, outbound });
  if (requests.length === 0) return result;
  if (asJson) printJson({ requests });
  else console.log(plain(requests.map(asText).join("\n\n")));
  return undefined;
}

async function capture(request: Request): Promise<CapturedRequest> {
  const headers = Object.fromEntries([...request.headers].filter(([name]) => !isAddedByRuntime(name)));
  if (headers.authorization?.startsWith("Basic "))
    headers.authorization = `Basic base64(${Buffer.from(headers.authorization.slice("Basic ".length), "base64")})`;
  const bytes = Buffer.from(await request.arrayBuffer());
  const body = isUtf8(bytes) ? bytes.toString() : `(${bytes.length} bytes)`;
  return { method: request.method, url: request.url, headers, ...(body && { body }) };
}

function asText({ method, url, headers, body }: CapturedRequest): string {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return [`${method} ${url}`, ...lines, ...(body ? ["", body] : [])].join("\n");
}

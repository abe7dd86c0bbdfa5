import { type CallToolResult, Server } from "@modelcontextprotocol/server";
import type { Parameter } from "../../catalog/request.ts";
import type { Tool } from "../../catalog/tool.ts";
import { checkArguments } from "../../runtime/arguments/check.ts";
import type { Call, Input, Result } from "../../runtime/core/call.ts";
import { prepare } from "../../runtime/stages/prepare.ts";
import { resolve } from "../../runtime/stages/resolve.ts";
import { CredentialIndex } from "../../runtime/redaction/credential-index.ts";
import { Redactor } from "../../runtime/redaction/redactor.ts";
import { shape } from "../../runtime/response/read.ts";
import { stores } from "../../runtime/core/catalog.ts";

export const IDENTITY = { name: "warm-up", version: "0" };

const QUERY: Parameter = {
  name: "query",
  style: "simple",
  explode: false,
  value: { kind: "input", path: ["query"] },
};

const TOOL: Pick<Tool, "input" | "request" | "output"> = {
  input: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
  request: {
    method: "GET",
    baseUrl: ["https://localhost"],
    path: ["/", QUERY],
    query: [QUERY],
    headers: [QUERY],
    limits: { timeoutMs: 0, maxResponseBytes: 0, followRedirects: 0, allowInsecureHttp: false },
  },
  output: { maxOutputChars: 1000 },
};

/** A server that has no caller, writes no log line and reaches no API. */
export function stubServer(): Server {
  const server = new Server(IDENTITY, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: [] }));
  server.setRequestHandler("tools/call", async ({ params }) => {
    const result = await rehearse(params.name, params.arguments ?? {});
    return server.projectCallToolResult(result as CallToolResult, undefined);
  });
  return server;
}

/** The stages that need no I/O, and a real search if any server offers one. */
async function rehearse(name: string, input: Input): Promise<Result> {
  const call = {
    store: { info: {} },
    caller: { rules: {} },
    tool: TOOL,
    input,
    state: { outcome: "ok" },
  } as Call;
  const store = stores.values().find(({ info }) => info.listing === "search");
  if (store) await resolve({ ...call, store }, { ...call, name }, call.state);

  checkArguments(input, TOOL.input, () => undefined);
  const { url } = prepare(call, TOOL.request);
  const headers = new Headers({ "content-type": "application/json" });
  const body = new TextEncoder().encode(JSON.stringify(input));
  const index = new CredentialIndex();
  index.add("no-real-secret", [url.host]);
  const redactor = new Redactor(index, [url.host], () => false);
  return shape({ status: 200, headers, url, body }, TOOL.output, redactor, call);
}

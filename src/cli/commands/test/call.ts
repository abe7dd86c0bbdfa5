import type { CallToolResult } from "@modelcontextprotocol/client";
import { CONFIRMATION_ARGUMENT } from "../../../catalog/tool.ts";
import type { TestCall } from "../../../compiler/tests/test-case.ts";
import { parseExact } from "../../../formats/json/exact.ts";
import { postMessage } from "../../client/http.ts";
import { CALL_TIMEOUT_MS } from "../../client/mcp.ts";
import { CliError } from "../../terminal/error.ts";

/** What a client is given. */
export interface Answer {
  error: boolean | "unknown_tool";
  /** The data: the first block's text, or its Base64. */
  data: string;
  /** Every block, and so the notes too. */
  text: string;
  /** The structured content, as JSON. */
  structured?: string;
}

interface Reply {
  result?: CallToolResult;
  error?: { code: number; message: string };
}

const INVALID_PARAMS = -32602;
/** The caller's key has ended, or does not cover the server. */
const NOT_ADMITTED = [401, 403, 404];

/** The SDK's client would round the numbers of structured content, and hide an error's code. */
export async function send(origin: string, key: string, call: TestCall, token?: string): Promise<Answer> {
  const input = { ...call.input, ...(token && { [CONFIRMATION_ARGUMENT]: token }) };
  const message = {
    jsonrpc: "2.0",
    id: 1,
    method: "tools/call",
    params: { name: call.tool, arguments: input },
  };
  const headers = { ...call.headers, authorization: `Bearer ${key}` };
  const url = `${origin}/${call.server}/mcp`;
  const response = await postMessage(
    url,
    JSON.stringify(message),
    headers,
    AbortSignal.timeout(CALL_TIMEOUT_MS),
  );
  const { result, error } = parseExact(await response.text()) as Reply;
  if (result) return answerOf(result);
  const text = error?.message ?? "";
  if (error?.code === INVALID_PARAMS) return { error: "unknown_tool", data: text, text };
  if (NOT_ADMITTED.includes(response.status)) return { error: true, data: text, text };
  throw new CliError(`The Worker answered ${response.status}. ${text}`);
}

function answerOf({ isError = false, content, structuredContent }: CallToolResult): Answer {
  const blocks = content.map((block) => {
    if (block.type === "text") return block.text;
    if (block.type === "resource")
      return "blob" in block.resource ? block.resource.blob : block.resource.text;
    return "data" in block ? block.data : block.uri;
  });
  return {
    error: isError,
    data: blocks[0] ?? "",
    text: blocks.join("\n"),
    structured: JSON.stringify(structuredContent),
  };
}

/** The token of a call that waits to be confirmed. */
export const tokenIn = ({ error, text }: Answer): string | undefined =>
  error ? /\nconfirmation: (\S+)$/.exec(text)?.[1] : undefined;

/** The page on which a person must approve it first. */
export const approvalLinkIn = ({ text }: Answer, origin: string): string | undefined =>
  text.match(/http:\S+[\w-]/g)?.find((link) => link.startsWith(`${origin}/approve/`));

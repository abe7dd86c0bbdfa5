import { PENDING_META_KEY, type PendingCall } from "../../../clients/pending.ts";
import { messageOf } from "./dom.ts";
import type { Arguments } from "./editor.ts";
import type { Result } from "./result.ts";
import { ask, NoAnswer, SignedOut } from "./session.ts";

export interface Answer extends Result {
  pending?: PendingCall;
  /** What asks for the next part, if this is not the last. */
  more?: string;
  /** The call may have reached the API, and nothing came back. */
  isLost?: true;
}

interface Reply {
  result?: Result & { _meta?: Record<string, PendingCall | undefined> };
  error?: { message: string };
}

const MORE_NOTE = /(?:^|\n)For what follows, .*\nmore: (\S+)$/;

/** Removes the `more` note, since a button replaces it. The first block is the API's data, so it is not searched. */
function withMore(result: Result): Answer {
  const [data, notes] = result.content;
  const found = MORE_NOTE.exec(notes?.text ?? "");
  if (!data || !found) return result;
  const text = found.input.slice(0, found.index);
  return { ...result, content: text ? [data, { type: "text", text }] : [data], more: found[1] };
}

/** One message is a whole exchange, because the endpoint keeps no session. */
export async function send(server: string, tool: string, input: Arguments): Promise<Answer> {
  const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: tool, arguments: input } };
  try {
    const response = await ask(`/${server}/mcp`, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        Accept: "application/json, text/event-stream",
        "MCP-Protocol-Version": "2025-11-25",
      },
      body: JSON.stringify(message),
    });
    const { result, error } = (await response.json().catch(() => Promise.reject(new NoAnswer()))) as Reply;
    if (!result) throw new Error(error?.message);
    return { ...withMore(result), pending: result["_meta"]?.[PENDING_META_KEY] };
  } catch (error) {
    if (error instanceof SignedOut) throw error;
    if (error instanceof NoAnswer) return { isError: true, isLost: true, content: [] };
    return { isError: true, content: [{ type: "text", text: messageOf(error) }] };
  }
}

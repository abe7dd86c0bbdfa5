import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport as StreamableV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const IDENTITY = { name: "postern-tests", version: "1.0.0" };

/**
 * An official client, connected. `via` is "2026" (v2 on 2026-07-28), "2025" (v1 on Streamable HTTP) or
 * "sse" (v1). With `onQuestion`, it declares elicitation.
 */
export async function connect(serverUrl, { via = "2026", key, headers = {}, onQuestion } = {}) {
  const requestInit = { headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers } };
  const capabilities = onQuestion ? { elicitation: {} } : {};
  const isModern = via === "2026";
  const sdk = isModern
    ? new Client(IDENTITY, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } })
    : new ClientV1(IDENTITY, { capabilities });
  if (onQuestion)
    sdk.setRequestHandler(isModern ? "elicitation/create" : ElicitRequestSchema, ({ params }) =>
      onQuestion(params),
    );

  const Transport = { 2026: StreamableHTTPClientTransport, 2025: StreamableV1, sse: SSEClientTransport }[via];
  await sdk.connect(new Transport(new URL(`${serverUrl}/${via === "sse" ? "sse" : "mcp"}`), { requestInit }));

  return {
    sdk,
    list: async () => (await sdk.listTools()).tools,
    /** The result, with its text blocks joined as `text`. */
    async call(name, input = {}, options = undefined) {
      const params = { name, arguments: input };
      const result = await (isModern
        ? sdk.callTool(params, options)
        : sdk.callTool(params, undefined, options));
      const text = result.content.flatMap((block) => block.text ?? []).join("\n");
      return { ...result, isError: result.isError ?? false, text };
    },
    close: () => sdk.close(),
  };
}

export const tokenIn = ({ text }) => /^confirmation: (\S+)$/m.exec(text)?.[1];

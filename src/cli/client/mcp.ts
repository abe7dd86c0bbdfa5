import {
  type CallToolResult,
  Client,
  type FetchLike,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { parseExact } from "../../formats/json/exact.ts";
import { isObject } from "../../formats/json/objects.ts";
import { CliError } from "../terminal/error.ts";
import { requestWorker } from "./http.ts";
import { plain } from "../terminal/output.ts";
import { VERSION } from "../package/version.ts";

export interface Connection {
  /** The server's MCP endpoint. */
  url: string;
  key?: string;
  headers?: Record<string, string>;
  /** Puts a guarded tool's question to the user. Without it, the tool answers with a token. Undefined is no answer. */
  ask?: (question: string) => Promise<boolean | undefined>;
}

/** Longer than a preview, a token request and a call may take together. */
export const CALL_TIMEOUT_MS = 10 * 60_000;

export async function withClient<T>(
  { url, key, headers, ask }: Connection,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const client = new Client(
    { name: "postern", version: VERSION },
    { capabilities: ask ? { elicitation: {} } : {}, versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  if (ask) {
    client.setRequestHandler("elicitation/create", async ({ params }) => {
      const answer = await ask(plain(params.message));
      if (answer === undefined) return { action: "cancel" };
      return answer ? { action: "accept", content: { confirm: true } } : { action: "decline" };
    });
  }
  const requestInit = { headers: { ...headers, ...(key && { authorization: `Bearer ${key}` }) } };
  // The SDK replaces the error of a failed request with its own, so the first one is kept here.
  let failure: unknown;
  const fetch: FetchLike = (target, init) =>
    requestWorker(target, init).catch((error: unknown) => Promise.reject((failure ??= error)));
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit, fetch }));
    return await work(client);
  } catch (error) {
    throw failure ?? new CliError((error as Error).message);
  } finally {
    await client.close();
  }
}

export const callTool = (
  connection: Connection,
  name: string,
  input: Record<string, unknown>,
): Promise<CallToolResult> =>
  withClient(connection, (client) =>
    client.callTool({ name, arguments: input }, { timeout: CALL_TIMEOUT_MS }),
  );

/** Long numbers are sent as typed, so that the Worker sees them unrounded. */
export function parseArguments(text = "{}"): Record<string, unknown> {
  let input: unknown;
  try {
    input = parseExact(text);
  } catch (error) {
    throw new CliError(
      `The arguments are not JSON: ${(error as Error).message}. Quote them for your shell: '{"id": 1}'.`,
    );
  }
  if (!isObject(input) || !text.trimStart().startsWith("{"))
    throw new CliError(`The arguments must be a JSON object, such as '{"id": 1}'.`);
  return input;
}

/** The data goes to stdout, unchanged in a pipe. The notes that follow it go to stderr. */
export function printResult({ content }: CallToolResult): void {
  for (const [index, block] of content.entries()) {
    const text = block.type === "text" ? block.text : `[${block.type} content: --json prints it]`;
    if (index > 0) console.error(plain(text));
    else console.log(process.stdout.isTTY ? plain(text) : text);
  }
}

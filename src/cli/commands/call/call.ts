import { text } from "node:stream/consumers";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { callTool, parseArguments, printResult } from "../../client/mcp.ts";
import { keyFor, deploymentUrlOf } from "../../client/deployment.ts";
import { readUserFile } from "../../files/files.ts";
import type { LocalCall } from "./local.ts";
import { isInteractive, printJson } from "../../terminal/output.ts";

interface Options extends Pick<LocalCall, "project" | "envFile" | "env" | "as"> {
  url?: string;
  header?: Record<string, string>;
  script?: string;
  dryRun?: boolean;
  json?: boolean;
}

const scriptIn = async (file: string): Promise<string> =>
  file === "-" ? text(process.stdin) : readUserFile(file);

export async function call(
  server: string,
  tool: string,
  json: string | undefined,
  options: Options,
): Promise<void> {
  const input = parseArguments(json === "-" ? await text(process.stdin) : json);
  if (options.script) input.code = await scriptIn(options.script);
  // The Worker ignores a confirmation token from a client that can ask, so do not ask if one was given.
  const mayAsk = isInteractive() && !options.json && !json?.includes(`"confirmation"`);
  const ask = mayAsk
    ? async (question: string) => (await import("../../terminal/prompts.ts")).askYesNo(question)
    : undefined;
  const local = { ...options, server, tool, input, headers: options.header };

  let result: CallToolResult | undefined;
  if (options.url) {
    const baseUrl = deploymentUrlOf(options.url);
    const key = await keyFor(baseUrl, options, "Key");
    result = await callTool(
      { url: `${baseUrl}/${encodeURIComponent(server)}/mcp`, key, headers: options.header, ask },
      tool,
      input,
    );
  } else if (options.dryRun) {
    result = await (await import("./dry-run.ts")).dryRun(local, options.json);
  } else {
    result = await (await import("./local.ts")).callLocally({ ...local, ask });
  }

  if (result) (options.json ? printJson : printResult)(result);
  if (result?.isError) process.exitCode = 1;
}

import type { CallToolResult } from "@modelcontextprotocol/client";
import { OWNER_KEY_SECRET, STORAGE_KEY_SECRET } from "../../../catalog/settings.ts";
import type { Project } from "../../../compiler/project.ts";
import { callTool, type Connection } from "../../client/mcp.ts";
import { CliError } from "../../terminal/error.ts";
import { scratchPath } from "../../files/files.ts";
import { randomKey } from "../../env/key.ts";
import { temporaryKeyFor } from "../../env/temporary-key.ts";
import { lock } from "../../files/lock.ts";
import { compileOne, workerOf } from "../../project/compile.ts";
import { targetOf } from "../../project/target.ts";
import { type RuntimeOptions, startRuntime } from "../../workerd/runtime.ts";
import { plain } from "../../terminal/output.ts";
import { allVars, forEnvironment, localVars, ownerKey, type VarSources } from "../../env/vars.ts";

export interface LocalCall extends VarSources, Pick<Connection, "headers" | "ask"> {
  server: string;
  tool: string;
  input: Record<string, unknown>;
  /** The name of a key in `postern.yaml` whose rules, variables and secrets apply. */
  as?: string;
}

const LINK_HAS_ENDED = `That link ended with this command. Run "postern dev", then call with --url.`;

export async function callLocally(call: LocalCall): Promise<CallToolResult> {
  const { project, server } = await compileOne(call.project, call.server);
  const vars = await localVars(call, project);
  const target = targetOf(server, call);
  const guard = target?.confirm;
  if (!guard && !(target?.kind === "script" && target.mayQueue))
    return callInRuntime(call, project, randomKey(), { vars });
  if (guard?.by === "person")
    throw new CliError(
      `This tool waits for a person's approval, on a page that must stay up. Run "postern dev", then call it with --url.`,
    );
  // The next `postern call` brings the token back, so it needs the same key and stored state. The lock stops two
  // runtimes from spending one token twice.
  await lock(call.project, "call");
  const stateDir = scratchPath(call.project, forEnvironment("call-state", call.env));
  return callInRuntime(call, project, ownerKey(call, allVars(call)), { vars, stateDir });
}

/** Runs the Worker for this one call. */
export async function callInRuntime(
  call: LocalCall,
  project: Project,
  owner: string,
  options: Omit<RuntimeOptions, "files">,
): Promise<CallToolResult> {
  const key = call.as ? temporaryKeyFor(project, call.as, owner) : owner;
  const { url, miniflare } = await startRuntime({
    ...options,
    files: workerOf(call.project, project),
    // This Worker ends with the call, so a link to its connect page would lead nowhere.
    vars: { ...options.vars, [OWNER_KEY_SECRET]: owner, [STORAGE_KEY_SECRET]: "" },
    onLog: (line, level) => level === "error" && console.error(plain(line)),
  });
  try {
    const result = await callTool(
      { url: `${url}/${call.server}/mcp`, key, headers: call.headers, ask: call.ask },
      call.tool,
      call.input,
    );
    if (!linksToApproval(result, url)) return result;
    // A script's result must stay, since it tells of writes that were made before anything was queued.
    const isBatch = JSON.stringify(result.content).includes("None of the queued calls");
    return isBatch
      ? { ...result, content: [...result.content, { type: "text", text: LINK_HAS_ENDED }] }
      : declined(call);
  } finally {
    await miniflare.dispose();
  }
}

/** The Worker answers a declined call with a link to its approval page, which ends with this runtime. */
const linksToApproval = ({ isError, content }: CallToolResult, url: string): boolean =>
  isError === true &&
  content.some((block) => block.type === "text" && block.text.includes(`${url}/approve/`));

/** Without `ask`, the no was given in an earlier run, and the Worker remembers it. */
function declined({ ask }: LocalCall): CallToolResult {
  const advice = ask ? "" : " To be asked again, run it on a terminal.";
  return { isError: true, content: [{ type: "text", text: `This call was declined.${advice}` }] };
}

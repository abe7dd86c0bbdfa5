import type { CallToolResult } from "@modelcontextprotocol/client";
import { didYouMean } from "../../../formats/text/nearest.ts";
import { OWNER_KEY_SECRET, STORAGE_KEY_SECRET } from "../../../catalog/settings.ts";
import type { Tool } from "../../../catalog/tool.ts";
import { SCRIPT_TOOLS } from "../../../discovery/listing/script-tools.ts";
import { type ListedServer, toolList } from "../../../compiler/tables/listing-mode.ts";
import type { Project } from "../../../compiler/project.ts";
import { callTool, type Connection } from "../../client/mcp.ts";
import { CliError } from "../../terminal/error.ts";
import { scratchPath } from "../../files/files.ts";
import { hashOfKey, randomKey } from "../../env/key.ts";
import { lock } from "../../files/lock.ts";
import { compileOne, workerOf } from "../../project/compile.ts";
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

/** The tool that will run. In search mode, its name is an argument of the call tool. */
export function targetOf(server: ListedServer, { tool: name, input }: LocalCall): Tool | undefined {
  const tools = server.tools.map(({ tool }) => tool);
  const names = [...tools, ...toolList(server)].map((tool) => tool.name);
  if (!names.includes(name)) {
    const advice = didYouMean(name, names) || ` "postern tools ${server.info.name}" lists them.`;
    throw new CliError(`${server.info.name} has no tool "${name}".${advice}`);
  }
  return (
    [...tools, ...SCRIPT_TOOLS].find((tool) => tool.name === name) ??
    tools.find((tool) => name.startsWith("call_") && tool.name === input.name)
  );
}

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

/** Only a key's hash is on file, so this build gets a second key with the same name and rules. */
function temporaryKeyFor({ settings }: Project, name: string, owner: string): string {
  const keys = Object.values(settings.keys);
  const original = keys.find((key) => key.name === name);
  if (!original)
    throw new CliError(
      `There is no key "${name}" in postern.yaml.${didYouMean(
        name,
        keys.map((key) => key.name),
      )}`,
    );
  const key = hashOfKey(`${owner} ${name}`);
  settings.keys[hashOfKey(key)] = original;
  return key;
}

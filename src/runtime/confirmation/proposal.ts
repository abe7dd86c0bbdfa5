import { cutAtWord } from "../../formats/text/cut.ts";
import type { Call } from "../core/call.ts";
import type { WorkerContext } from "../core/context.ts";
import { ToolError } from "../core/tool-error.ts";
import { sha256 } from "../platform/digest.ts";
import { summaryOf } from "./batch.ts";
import { argumentsOf } from "./binding.ts";
import { distinctTools } from "./inbox-entry.ts";
import { shownRequestOf } from "./shown-request.ts";
import type { Proposal, ToolName } from "./state.ts";

/** An approver must see every argument, and a Durable Object's row holds 2 MB. */
const MAX_PROPOSAL_CHARS = 500_000;
const MAX_DESCRIPTION_CHARS = 600;

export type Shown = Pick<Proposal, "message" | "preview" | "notes" | "dailyLimits">;

export async function proposalOf(call: Call, shown: Shown): Promise<Proposal> {
  const { server, tool, caller, batch } = call;
  const json = JSON.stringify(batch ? summaryOf(batch).arguments : argumentsOf(call), null, 2);
  if (json.length + shown.message.length + shown.preview.length > MAX_PROPOSAL_CHARS) {
    throw new ToolError(
      "too_large",
      `The call is too large to approve: the limit is ${MAX_PROPOSAL_CHARS} characters.`,
    );
  }
  const named = { server: server.info.name, tool: tool.name };
  const tools = distinctTools([named, ...(batch?.calls ?? [])]);
  const title = tool.title ?? tool.annotations.title;
  // A tool with no description is given one of these, and its operation would read as a second request.
  const isDescribed = ![tool.name, title, tool.operation].includes(tool.description);
  return {
    ...named,
    caller: caller.name,
    callerId: tool.confirm?.by === "caller" ? caller.id : undefined,
    askedAt: Date.now(),
    title,
    description: isDescribed ? cutAtWord(tool.description, MAX_DESCRIPTION_CHARS) : undefined,
    isDestructive: tool.annotations.destructiveHint,
    request: shownRequestOf(call),
    vars: caller.rules.vars,
    basis: { callerId: caller.id, tools, hash: await basisHash(call, tools, caller) },
    arguments: json,
    ...shown,
  };
}

/** Changes when a deploy changes one of the tools, or which account a key acts on. */
export async function basisHash({ catalog }: WorkerContext, tools: ToolName[], key?: Call["caller"]) {
  const definitions = await Promise.all(
    tools.map(async ({ server, tool }) => catalog.servers.get(server)?.tool(tool)),
  );
  const { vars, secrets } = key?.role === "key" ? key.rules : {};
  return sha256(JSON.stringify([definitions, vars, secrets]));
}

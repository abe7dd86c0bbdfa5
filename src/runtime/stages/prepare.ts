import type { ScriptTool } from "../../catalog/tool.ts";
import type { Call } from "../core/call.ts";
import { type PreparedExchange, prepareExchange } from "../exchange/prepare.ts";

/** What a call will do, ready to be done. There is one member for each kind of tool. */
export type Action = { kind: "http"; exchange: PreparedExchange } | { kind: "script"; tool: ScriptTool };

/** Works out what the call would do, and checks it. It changes nothing and sends nothing to the API. */
export async function prepare(call: Call): Promise<Action> {
  const { tool } = call;
  switch (tool.kind) {
    case "http":
      return { kind: "http", exchange: await prepareExchange(call, tool) };
    case "script":
      return { kind: "script", tool };
  }
}

import type { LimitFunction } from "p-limit";
import type { Tool } from "../../catalog/tool.ts";
import type { Batch } from "./batch.ts";
import type { ServerCatalog } from "./catalog.ts";
import type { RequestContext } from "./context.ts";
import type { ScriptScope } from "./script.ts";
import type { Effect } from "./tool-error.ts";

export type Input = Record<string, unknown>;

export interface Reply {
  token: string;
  /** "none" if the question was dismissed, or its form came back empty. */
  answer: "yes" | "no" | "none";
}

/** A person whom the client can ask, with their reply if it has asked. */
export interface User {
  /** The request follows up a question, even if it holds no usable reply. */
  isReplying: boolean;
  reply?: Reply;
}

export interface PageOptions {
  /** The `paging.next` of an earlier result, for the same tool and arguments. */
  page?: string;
  /** Every page will be read, so larger ones may be asked for. */
  wantsAll?: true;
}

/** A script, as the stages of one of its calls see it. */
export interface ParentScript {
  id: string;
  scope?: ScriptScope;
  /** Where its calls wait for each other, by the concurrency limit that they share. */
  turns: Map<string, LimitFunction>;
  /** Stands in for the `confirm` stage. It throws if the call is not to be made now. */
  admit(call: Call): Promise<void>;
}

export interface InvokeOptions extends PageOptions {
  /** Cancels a read, or a write that has not been sent. */
  signal?: AbortSignal;
  user?: User;
  /** Tells the client what a long call is doing. Absent if it did not ask. */
  onProgress?(message: string): void;
  /** Refuses a write, with this advice on how to make one. */
  readOnly?: { advice: string };
  /** The script that makes this call. */
  parent?: ParentScript;
  /** Arguments may also be given outside their groups, wherever that has one meaning. */
  flatArguments?: true;
}

/** What the stages have learned so far, for the call's event and its error. */
export interface CallState {
  startedAt: number;
  server?: string;
  tool?: string;
  /** Set only for a write. */
  effect?: Effect;
  status?: number;
  upstreamMs?: number;
  /** With no credential and no query. */
  method?: string;
  path?: string;
  approvedBy?: string;
  /** Its id in the activity log, and whether it is there already. */
  entryId?: string;
  isOnRecord?: boolean;
  isTraced?: boolean;
  span?: Span;
  /** Each ends some leases, and gives what must be told the result's tokens. */
  leases: (() => { tokens?: number }[])[];
  /** The id of the script that this call is, or is part of. */
  script?: string;
}

export const newCallState = (): CallState => ({ startedAt: Date.now(), leases: [] });

/** One call of one tool, on its way through the stages. */
export interface Call extends RequestContext, InvokeOptions {
  server: ServerCatalog;
  tool: Tool;
  input: Input;
  state: CallState;
  isPreview?: boolean;
  /** What a script queued. The confirmation is for these calls. */
  batch?: Batch;
}

import type { ContentBlock } from "@modelcontextprotocol/server";
import type { SchemaObject } from "../../formats/json-schema/schema.ts";
import type { Tool } from "../../catalog/tool.ts";
import type { Caller } from "./caller.ts";
import type { Env } from "../platform/env.ts";
import type { RawFragments } from "../../mcp/messages/raw-fragments.ts";
import type { ServerCatalog } from "./catalog.ts";

/** One caller at one server, for the length of one HTTP request. */
export interface RequestContext {
  store: ServerCatalog;
  caller: Caller;
  env: Env;
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  /** Set by a door that puts them into its answer. */
  fragments?: RawFragments;
}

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

/** A `tools/call`, as the client sent it. */
export interface Ask {
  name: string;
  input: Input;
  signal: AbortSignal;
  user?: User;
}

/** What the stages have learned so far, for the log line and for the words of an error. */
export interface CallState {
  /** Unset until the name is known to be a tool's, so that no caller's text reaches the log. */
  tool?: string;
  outcome: string;
  /** Set only for a write. */
  effect?: "not sent" | "refused" | "unknown" | "done";
  status?: number;
  upstreamMs?: number;
}

/** A call of one real tool. */
export interface Call extends RequestContext, Omit<Ask, "name"> {
  tool: Tool;
  state: CallState;
  /** Set when it came through one of search mode's call tools. */
  wrapper?: { readsOnly: boolean; fields?: string[] };
}

export interface Result {
  content: ContentBlock[];
  isError?: true;
  structuredContent?: unknown;
  /** What was listed for `structuredContent`, which the SDK needs to fit it to the client's era. */
  outputSchema?: SchemaObject;
}

/** For the client to put to its user. The token comes back with the reply, and the model never sees it. */
export interface Question {
  question: string;
  token: string;
}

export const textBlock = (text: string): ContentBlock => ({ type: "text", text });

export const textOf = ({ content }: Result): string =>
  content.map((block) => (block.type === "text" ? block.text : `(${block.type})`)).join("\n");

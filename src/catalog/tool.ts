import type { Json } from "../formats/json/objects.ts";
import type { RequestPlan } from "./request.ts";
import type { SchemaObject } from "../formats/json-schema/schema.ts";
import type { Template } from "./value.ts";

export interface Hints {
  title?: string;
  readOnlyHint: boolean;
  destructiveHint: boolean;
  idempotentHint: boolean;
  openWorldHint: boolean;
}

/** A limit that is left out does not apply. */
export interface RateLimit {
  perMinute?: number;
  perDay?: number;
  concurrency?: number;
  /** Of results, as estimated. */
  tokensPerMinute?: number;
  tokensPerDay?: number;
}

/** How an upstream response becomes a result. `select` and `errorSelect` are JMESPath. */
export interface OutputPlan {
  select?: string;
  errorSelect?: string;
  /** Self-contained: its `$ref`s are already inlined. */
  schema?: SchemaObject;
  /** Field names removed at any depth. */
  redact?: string[];
  onStatus?: Record<string, Template>;
  includeStatus?: true;
  /** JSON keeps its layout. */
  raw?: true;
  /** The response headers that the document declares, in lower case. */
  declaredHeaders?: string[];
  /** The document promises JSON, and offers no type that could be a web page. */
  expectsJson?: true;
  maxOutputChars: number;
  /** The argument that asks for the next part: "more", unless the tool has one of its own. Only a read has it. */
  more?: string;
  /** The tool takes `fields`. */
  fields?: true;
}

/** In the structured content of a partial result: its notes, and its data where that is not an object. */
export const INCOMPLETE_KEY = "_incomplete";
export const PART_KEY = "_part";

/** One upstream request and what to make of its response. */
export interface Exchange {
  request: RequestPlan;
  output: OutputPlan;
}

export interface Guard {
  by: "caller" | "person";
  message?: Template;
  /** Reads the guarded tool's own arguments. */
  preview?: Exchange;
}

/** The argument that a guarded tool gains. It is in the tool's `input`, and never sent upstream. */
export const CONFIRMATION_ARGUMENT = "confirmation";

/** What every source of tools compiles to. `kind` says what a call does. */
export type Tool = HttpTool | ScriptTool;

/** Makes one request to an API. */
export interface HttpTool extends ToolBase, Exchange {
  kind: "http";
}

/** Runs JavaScript that calls other tools. */
export interface ScriptTool extends ToolBase {
  kind: "script";
  /** What the spec wrote. Without it, the script is the argument `code`, and may call what its caller may. */
  script?: { code: string; uses: UsedTool[] };
  /** It may queue guarded calls, and so takes the confirmation that makes them. */
  mayQueue?: true;
  request?: undefined;
  output: OutputPlan;
}

/** Kept inside the script tool, so that an operation which is not exposed can be reached no other way. */
export interface UsedTool {
  names: string[];
  tool: Tool;
}

/** Whether the build knows that its result is one page of a list. */
export const isPaged = (tool: Tool): boolean => typeof tool.request?.paging === "object";

/** Any read may name a next page. A write has one only where the build knows so. */
export const mayHavePages = (tool: Tool): boolean => tool.annotations.readOnlyHint || isPaged(tool);

/** The tool's own request and its preview's. */
export const requestsOf = ({ request, confirm }: Tool): RequestPlan[] =>
  [request, confirm?.preview?.request].flatMap((plan) => plan ?? []);

/** These tools and, at any depth, those that their scripts use. */
export function withUsedTools(tools: Tool[]): Tool[] {
  const found = new Set(tools);
  for (const tool of found)
    if (tool.kind === "script") for (const used of tool.script?.uses ?? []) found.add(used.tool);
  return [...found];
}

interface ToolBase {
  name: string;
  title?: string;
  /** Whole; a listing may shorten it. */
  description: string;
  annotations: Hints;
  /** A POST that is named as a read. Every rule for writes holds for it, but a write script may page it. */
  isLikelyRead?: true;
  /** `"GET /path"`, for a tool from a document. */
  operation?: string;
  /** On an operation that a script uses: the tools that curate it. A caller who is denied one is denied this too. */
  curatedAs?: string[];
  /** The full schema, which arguments are validated against. It may refer to the server's definitions. */
  input: SchemaObject;
  /** Filled in, after validation, where an argument is absent. */
  defaults?: { path: string[]; value: Json }[];
  /** The operator wrote some part of `input`, which may then have `sentDefaults`. */
  hasWrittenSchema?: true;
  /** A member that `input` does not declare is sent, wherever JSON Schema allows it. */
  allowsUnknownMembers?: true;
  confirm?: Guard;
  /**
   * For each caller, as the spec wrote it (the tool's, then `defaults`). The built-in limits fill the
   * gaps at call time, because a key whose own limits are `off` is spared them.
   */
  rateLimit?: RateLimit | "off";
}

/** A tool as `tools/list` gives it. */
export interface ListedTool {
  name: string;
  title?: string;
  description: string;
  inputSchema: SchemaObject & { type: "object" };
  outputSchema?: SchemaObject;
  annotations: Pick<Hints, "readOnlyHint"> & Partial<Hints>;
}

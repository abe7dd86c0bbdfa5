import type { Hints } from "../../catalog/tool.ts";
import type { Env } from "../platform/env.ts";

type Awaitable<T> = T | Promise<T>;

/** What a hook is told of a call. */
export interface HookCall {
  server: string;
  tool: string;
  annotations: Hints;
  caller: { name: string; vars: Record<string, string | number | boolean> };
  /** A copy of the arguments, valid and with their defaults. */
  input: Record<string, unknown>;
  /** The request or value is that of a guarded tool's preview. */
  isPreview: boolean;
  env: Env;
}

/** The operator's own code. No hook can skip a stage, move a request or show a credential. */
export interface Hooks {
  /** Return a reason to refuse the call. The model is shown it, and no limit is spent. */
  beforeCall?(call: HookCall): Awaitable<string | undefined | void>;
  /** Return headers to add to a request. They go to that origin alone, and credentials among them are redacted. */
  signRequest?(request: Request, call: HookCall): Awaitable<Record<string, string> | undefined | void>;
  /** Return what stands in for a successful call's JSON or text. It is redacted again. */
  afterCall?(value: unknown, call: HookCall): Awaitable<unknown>;
}

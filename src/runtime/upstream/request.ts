import type { HttpLimits } from "../../catalog/request.ts";
import type { CallState } from "../core/call.ts";
import type { Fetch } from "../core/context.ts";
import type { MemoryBudget } from "../limits/memory-budget.ts";
import type { EncodedBody } from "../request/body.ts";
import type { HeaderMap } from "../request/headers.ts";
import type { TemplateContext } from "../request/template-context.ts";

export interface UpstreamRequest {
  method: string;
  url: URL;
  headers: HeaderMap;
  body?: EncodedBody["content"];
  limits: HttpLimits;
  templates: TemplateContext;
  /** Set where it carries an OAuth token, which stays in its origin. */
  client?: unknown;
}

export interface SendOptions {
  fetch: Fetch;
  signal?: AbortSignal;
  state: CallState;
  budget: MemoryBudget;
  /** Gives more headers, for the request and for each redirect that is followed. */
  sign?: (url: URL, init: RequestInit) => Promise<Record<string, string>>;
}

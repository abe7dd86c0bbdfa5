import type { Place } from "../source/problems.ts";

/** One call of a tool. Its JSON values hold exact numbers. */
export interface TestCall {
  server: string;
  tool: string;
  input: Record<string, unknown>;
  as?: string;
  headers: Record<string, string>;
  confirm: boolean;
}

export interface CannedResponse {
  for?: string;
  status: number;
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

/** What a request's body or a result must hold. */
export interface ExpectedContent {
  json?: unknown;
  text?: string;
  contains: string[];
  excludes: string[];
}

export interface ExpectedRequest extends ExpectedContent {
  method?: string;
  url?: string;
  headers: Record<string, string | null>;
}

export interface Expectation extends ExpectedContent {
  requests?: ExpectedRequest[];
  anyOrder: boolean;
  error: boolean | "unknown_tool";
}

export interface TestCase extends TestCall, Place {
  name: string;
  env: Record<string, string>;
  responses: CannedResponse[];
  expect: Expectation;
}

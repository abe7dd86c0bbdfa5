import { Refusal } from "../http/refusal.ts";

export const invalidRequest = (reason: string): Refusal =>
  new Refusal(400, `Invalid request: ${reason}`, { code: -32600 });

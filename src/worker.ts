import { logFault } from "./runtime/core/events.ts";
import { warmUp } from "./mcp/warm-up/warm-up.ts";

warmUp().catch(logFault);

export { app as default } from "./app.ts";
export { Confirmation } from "./runtime/confirmation/confirmation.ts";
export { Limiter } from "./runtime/limits/limiter.ts";
export * from "./mcp/sse/session.ts";

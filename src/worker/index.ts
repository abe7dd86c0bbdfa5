import { logFault } from "./log.ts";
import { warmUp } from "./warm-up/warm-up.ts";

warmUp().catch(logFault);

export { app as default } from "./app.ts";
export { Confirmation } from "./confirmations/confirmation.ts";
export { Limiter } from "./limits/limiter.ts";
export * from "./sse/session.ts";

export { app as default } from "./app.ts";
export { Confirmation } from "./confirmations/confirmation.ts";
export { Limiter } from "./limits/limiter.ts";
export { SseSession } from "./sse/session.ts";

import catalog from "./catalog.js";
import { createPostern } from "./index.ts";

/** The Worker that `postern build` ships. */
const postern = createPostern({ catalog });

export const { Confirmation, Limiter, SseRunner, SseSession } = postern;
export default { fetch: postern.fetch };

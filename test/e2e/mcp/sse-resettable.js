// Stands in front of the built Worker, as its index.js.
import { SseSession as Built } from "./built.js";

export * from "./built.js";
export { default } from "./built.js";

export class SseSession extends Built {
  reset() {
    this.ctx.abort();
  }
}

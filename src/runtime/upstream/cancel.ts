import type { Call } from "../core/call.ts";

/**
 * The client's signal, but deaf once a write has been sent. Aborting would not stop the API: it would
 * only lose the outcome, and free the write's concurrency slot while the API is still at work.
 */
export function cancellableUntilSent({ signal, state }: Call): AbortSignal | undefined {
  if (state.effect === undefined || !signal || signal.aborted) return signal;
  const controller = new AbortController();
  signal.addEventListener("abort", () => {
    if (state.effect === "not sent") controller.abort();
  });
  return controller.signal;
}

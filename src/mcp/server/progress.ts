import type { ServerContext } from "@modelcontextprotocol/server";

const HEARTBEAT_MS = 2000;

/** Reports a request's progress. It outlives a handler, which runs again after a question on SSE. */
export class ProgressReporter {
  /** MCP requires `progress` to grow with each notification. */
  #count = 0;

  /** Runs `work`. If the client asked for progress, it gets what `work` reports, and heartbeats in between. */
  async during<T>(
    { mcpReq }: ServerContext,
    work: (onProgress?: (message: string) => void) => Promise<T>,
  ): Promise<T> {
    const progressToken = mcpReq._meta?.progressToken;
    if (progressToken === undefined) return work();

    let isRunning = true;
    let timer = setTimeout(report, HEARTBEAT_MS);
    const next = () => ++this.#count;
    function report(message = "Still working."): void {
      if (!isRunning || mcpReq.signal.aborted) return;
      clearTimeout(timer);
      timer = setTimeout(report, HEARTBEAT_MS);
      const params = { progressToken, progress: next(), message };
      // A notification that is lost must not fail the call.
      mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
    }
    try {
      return await work(report);
    } finally {
      isRunning = false;
      clearTimeout(timer);
    }
  }
}

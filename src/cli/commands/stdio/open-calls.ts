import { valueAt } from "../../../compiler/source/source.ts";
import { visibleLine } from "../../../formats/text/visible.ts";

/** The tool calls that have no answer yet. The Worker logs a call as it ends, so one that is cut off has no line there. */
export class OpenCalls {
  /** Each one's tool, by its request's id. */
  readonly #tools = new Map<unknown, string>();

  /** Takes a message or a batch, on its way in either direction. */
  observe(messages: unknown): void {
    for (const message of [messages].flat()) {
      const at = (...path: string[]) => valueAt(message, path);
      const method = at("method");
      if (method === undefined) this.#tools.delete(at("id"));
      else if (method === "notifications/cancelled") this.#tools.delete(at("params", "requestId"));
      else if (method === "tools/call") {
        const name = String(at("params", "name"));
        // Search mode's call tools name the real one. No other argument may be logged.
        const inner = /^call_\w+_tool$/.test(name) ? at("params", "arguments", "name") : undefined;
        this.#tools.set(at("id"), typeof inner === "string" ? inner : name);
      }
    }
  }

  logLines(): string[] {
    return [...this.#tools.values()].map(
      (tool) =>
        `Postern ended before a call of ${visibleLine(tool)} was answered. If it was a write, it may have happened.`,
    );
  }
}

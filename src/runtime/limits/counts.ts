import type { RateLimit } from "../../catalog/tool.ts";
import {
  addCalls,
  addTokens,
  addUsage,
  countsOf,
  type Excess,
  excessesOf,
  forgetExpired,
  noUsage,
  type Usage,
} from "./usage.ts";

export interface Limits {
  tool: string;
  /** Over all of this object's tools. */
  total?: RateLimit;
  forTool?: RateLimit;
  leaseMs: number;
}

/** What a call leaves behind. With `refundAt`, the call admitted then is taken back: it was refused elsewhere. */
export interface Settlement {
  tool: string;
  lease?: string;
  refundAt?: number;
  tokens?: number;
}

export type Decision =
  | { status: "admitted"; at: number; lease?: string }
  | ({ status: "limited"; scope: "total" | "tool" } & Excess);

/** The exact counts of one key, address or server. The total is the sum of the tools', so a call changes one row. */
export class Counts {
  readonly tools: Map<string, Usage>;
  /** The tools whose rows have yet to be written. */
  readonly unsaved = new Set<string>();
  readonly #total = noUsage();

  constructor(tools: Map<string, Usage>) {
    this.tools = tools;
    for (const usage of tools.values()) addUsage(this.#total, usage);
  }

  decide({ tool, total = {}, forTool = {}, leaseMs }: Limits): Decision {
    const now = Date.now();
    const usage = this.tools.get(tool) ?? noUsage();
    forgetExpired(usage, now);
    forgetExpired(this.#total, now);

    const [longest] = [
      ...excessesOf(this.#total, total, now).map((excess) => ({ ...excess, scope: "total" as const })),
      ...excessesOf(usage, forTool, now).map((excess) => ({ ...excess, scope: "tool" as const })),
    ].sort((a, b) => b.retryInMs - a.retryInMs);
    if (longest) return { status: "limited", ...longest };

    const lease = (total.concurrency ?? forTool.concurrency) === undefined ? undefined : crypto.randomUUID();
    this.#change(tool, usage, (changed) => {
      addCalls(changed, now, 1);
      if (lease) changed.leases[lease] = now + leaseMs;
    });
    return { status: "admitted", at: now, lease };
  }

  settle({ tool, lease, refundAt, tokens }: Settlement): void {
    const usage = this.tools.get(tool);
    if (!usage) return;
    const now = Date.now();
    this.#change(tool, usage, (changed) => {
      if (lease) delete changed.leases[lease];
      if (refundAt !== undefined) addCalls(changed, refundAt, -1);
      if (tokens) addTokens(changed, now, tokens);
    });
  }

  of(tool: string): Record<"total" | "forTool", Required<RateLimit>> {
    const forTool = this.tools.get(tool) ?? noUsage();
    for (const usage of [this.#total, forTool]) forgetExpired(usage, Date.now());
    return { total: countsOf(this.#total), forTool: countsOf(forTool) };
  }

  /** Forgets the tools that have been idle for a day, and gives their names. */
  dropIdle(now: number): string[] {
    const idle = [...this.tools].flatMap(([tool, usage]) => {
      forgetExpired(usage, now);
      return usage.perDay.length + usage.tokensPerDay.length === 0 ? tool : [];
    });
    for (const tool of idle) this.tools.delete(tool);
    return idle;
  }

  #change(tool: string, usage: Usage, change: (usage: Usage) => void): void {
    change(usage);
    change(this.#total);
    this.tools.set(tool, usage);
    this.unsaved.add(tool);
  }
}

import { DurableObject } from "cloudflare:workers";
import type { RateLimit } from "../../catalog/tool.ts";
import type { Env } from "../platform/env.ts";
import {
  addCalls,
  addUsage,
  countsOf,
  type Excess,
  excessesOf,
  forgetExpired,
  noUsage,
  type Usage,
  WINDOWS,
} from "./usage.ts";

/** A call that is over. With `refundAt`, the call admitted then is also taken back: it was refused elsewhere. */
export interface Release {
  tool: string;
  lease?: string;
  refundAt?: number;
}

export interface AcquireParams {
  tool: string;
  /** Over all of this object's tools. */
  total?: RateLimit;
  forTool?: RateLimit;
  leaseMs: number;
  /** Calls that have ended, to release before this one is counted. */
  releases?: Release[];
}

export type Admission =
  | { status: "admitted"; at: number; lease?: string }
  | ({ status: "limited"; scope: "total" | "tool" } & Excess)
  | { status: "revoked" };

const USAGE_PREFIX = "usage:";
const REVOKED = "revoked";

/**
 * The exact counts of one key, one client address or one server.
 *
 * Stored: `usage:<server>/<tool>` holds a `Usage`, and `revoked` holds true. The total is the sum of the
 * tools' rows, so a call writes one row. Every method decides without waiting, so none can interleave,
 * and the runtime holds its answer back until the write is safe.
 */
export class Limiter extends DurableObject<Env> {
  readonly #rows = this.ctx.storage.kv;
  readonly #tools = new Map<string, Usage>();
  readonly #total = noUsage();
  readonly #unsaved = new Set<string>();
  #revoked = this.#rows.get(REVOKED) === true;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    for (const [row, usage] of this.#rows.list<Usage>({ prefix: USAGE_PREFIX })) {
      this.#tools.set(row.slice(USAGE_PREFIX.length), usage);
      addUsage(this.#total, usage);
    }
  }

  admit(params: AcquireParams): Admission {
    for (const release of params.releases ?? []) this.#end(release);
    const admission = this.#decide(params);
    this.#save();
    return admission;
  }

  /** `admit`, for every tool call: text crosses to an object and back at half the cost of nested objects. */
  admitJson(params: string): string {
    return JSON.stringify(this.admit(JSON.parse(params) as AcquireParams));
  }

  end(releases: Release[]): void {
    for (const release of releases) this.#end(release);
    this.#save();
  }

  release(tool: string, lease: string | undefined): void {
    this.end([{ tool, lease }]);
  }

  #decide({ tool, total = {}, forTool = {}, leaseMs }: AcquireParams): Admission {
    if (this.#revoked) return { status: "revoked" };
    const now = Date.now();
    const usage = this.#tools.get(tool) ?? noUsage();
    forgetExpired(usage, now);
    forgetExpired(this.#total, now);

    const [longest] = [
      ...excessesOf(this.#total, total, now).map((excess) => ({ ...excess, scope: "total" as const })),
      ...excessesOf(usage, forTool, now).map((excess) => ({ ...excess, scope: "tool" as const })),
    ].sort((a, b) => b.retryInMs - a.retryInMs);
    if (longest) return { status: "limited", ...longest };

    const lease = (total.concurrency ?? forTool.concurrency) === undefined ? undefined : crypto.randomUUID();
    if (this.#tools.size === 0) void this.ctx.storage.setAlarm(now + WINDOWS.perDay.lengthMs);
    this.#change(tool, usage, (changed) => {
      addCalls(changed, now, 1);
      if (lease) changed.leases[lease] = now + leaseMs;
    });
    return { status: "admitted", at: now, lease };
  }

  #end({ tool, lease, refundAt }: Release): void {
    const usage = this.#tools.get(tool);
    if (!usage) return;
    this.#change(tool, usage, (changed) => {
      if (lease) delete changed.leases[lease];
      if (refundAt !== undefined) addCalls(changed, refundAt, -1);
    });
  }

  usage(tool = ""): Record<"total" | "forTool", Required<RateLimit>> & { revoked: boolean } {
    const forTool = this.#tools.get(tool) ?? noUsage();
    for (const usage of [this.#total, forTool]) forgetExpired(usage, Date.now());
    return { total: countsOf(this.#total), forTool: countsOf(forTool), revoked: this.#revoked };
  }

  isRevoked(): boolean {
    return this.#revoked;
  }

  revoke(): true {
    this.#rows.put(REVOKED, true);
    return (this.#revoked = true);
  }

  /** Drops what has been idle for a day. Only a revocation is kept for good. */
  override async alarm(): Promise<void> {
    const now = Date.now();
    for (const [tool, usage] of this.#tools) {
      forgetExpired(usage, now);
      if (usage.perDay.length > 0) continue;
      this.#tools.delete(tool);
      this.#rows.delete(USAGE_PREFIX + tool);
    }
    if (this.#tools.size > 0) await this.ctx.storage.setAlarm(now + WINDOWS.perDay.lengthMs);
    else if (!this.#revoked) await this.ctx.storage.deleteAll();
  }

  #change(tool: string, usage: Usage, change: (usage: Usage) => void): void {
    change(usage);
    change(this.#total);
    this.#tools.set(tool, usage);
    this.#unsaved.add(tool);
  }

  #save(): void {
    for (const tool of this.#unsaved) this.#rows.put(USAGE_PREFIX + tool, this.#tools.get(tool));
    this.#unsaved.clear();
  }
}

import { WorkerEntrypoint } from "cloudflare:workers";
import type { ClientCapabilities } from "@modelcontextprotocol/server";
import type { GrantQueue } from "./auth/oauth/grant-queue.ts";
import type { RequestChannel } from "./mcp/sse/channel.ts";
import { type PostedMessage, type RequestRunner, runRequest } from "./mcp/sse/runner.ts";
import { SseSession } from "./mcp/sse/session.ts";
import type { Account } from "./runtime/accounts/account.ts";
import type { AccountHost } from "./runtime/accounts/ask.ts";
import { Confirmation } from "./runtime/confirmation/confirmation.ts";
import type { Catalog } from "./runtime/core/catalog.ts";
import type { WorkerContext } from "./runtime/core/context.ts";
import { Limiter } from "./runtime/limits/limiter.ts";
import type { Env } from "./runtime/platform/env.ts";

type ContextOf = (request: Request, env: Env, ctx: Pick<ExecutionContext, "waitUntil">) => WorkerContext;
type ObjectClass = new (ctx: DurableObjectState, env: Env) => object;

/** Cloudflare finds these by the names that the Worker exports them under. */
export function entrypointsFor(
  catalog: Catalog,
  contextOf: ContextOf,
): {
  Confirmation: ObjectClass;
  Limiter: ObjectClass;
  SseSession: ObjectClass;
  SseRunner: new (ctx: ExecutionContext, env: Env) => object;
} {
  return {
    Confirmation,
    SseSession,

    Limiter: class extends Limiter implements AccountHost {
      #grantQueue?: GrantQueue;
      #account?: Account;

      /** A caller's object also keeps their sign-in and credentials. Nothing that it does there reads a request. */
      async account(callerId: string, method: keyof Account, parameters: unknown[]): Promise<unknown> {
        const { Account } = await import("./runtime/accounts/account.ts");
        this.#account ??= new Account(
          this.ctx.storage.kv,
          contextOf(new Request("https://account.invalid"), this.env, this.ctx),
          callerId,
        );
        return Reflect.apply(this.#account[method], this.#account, parameters);
      }

      protected retention() {
        return catalog.settings.activity;
      }

      override alarm(): Promise<void> {
        const { kv } = this.ctx.storage;
        for (const [row] of Array.from(kv.list({ prefix: "oauth:" }))) kv.delete(row);
        return super.alarm();
      }

      /** An object named `grant:<id>` counts nothing. It hosts that OAuth grant's queue, whose rows `alarm` clears. */
      override async fetch(request: Request): Promise<Response> {
        const { GrantQueue } = await import("./auth/oauth/grant-queue.ts");
        this.#grantQueue ??= new GrantQueue(this.ctx.storage);
        return this.#grantQueue.answer(contextOf(request, this.env, this.ctx));
      }
    },

    SseRunner: class extends WorkerEntrypoint<Env> implements RequestRunner {
      run(
        post: PostedMessage,
        capabilities: ClientCapabilities,
        channel: RequestChannel,
      ): Promise<Uint8Array | undefined> {
        const request = new Request(post.url, { method: "POST", headers: post.headers });
        return runRequest(contextOf(request, this.env, this.ctx), post, capabilities, channel);
      }
    },
  };
}

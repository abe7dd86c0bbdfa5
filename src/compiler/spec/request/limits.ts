import type { HttpLimits } from "../../../catalog/request.ts";
import type { RateLimit } from "../../../catalog/tool.ts";
import type { Operation } from "../../openapi/api.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { SpecContext } from "../file/context.ts";

const MIB = 1024 * 1024;

/** A body is held several times over while it is worked on, and an isolate has 128 MB. */
const MOST_RESPONSE_BYTES = 8 * MIB;

/** For each limit: the tool's value, or else the one in `defaults`, or else the built-in one. */
export function httpLimits(
  { spec, root }: SpecContext,
  node: SourceNode | undefined,
  operation?: Operation,
): HttpLimits {
  const own = (node?.value ?? {}) as Partial<HttpLimits>;
  const written = { ...spec.defaults?.http, ...own };
  const { maxResponseBytes = MIB } = written;
  if (maxResponseBytes > MOST_RESPONSE_BYTES) {
    const holder = node && own.maxResponseBytes ? node : root.at("defaults", "http");
    holder
      .at("maxResponseBytes")
      .warn(`maxResponseBytes is held to ${MOST_RESPONSE_BYTES} (8 MiB), to fit a Worker's memory.`);
  }
  const isWrite = operation?.hints.readOnlyHint === false;
  return {
    timeoutMs: written.timeoutMs ?? 10_000,
    maxResponseBytes: Math.min(maxResponseBytes, MOST_RESPONSE_BYTES),
    followRedirects: written.followRedirects ?? (operation ? 3 : 0),
    ...(isWrite && written.followRedirects === undefined && { onlyResends: true }),
    ...(!isWrite && operation?.expectsRedirect && { expectsRedirect: true }),
    allowInsecureHttp: written.allowInsecureHttp ?? false,
  };
}

/** `own`'s limits, and `base`'s where it names none. */
export function mergeRateLimits<Base extends RateLimit | "off" | undefined>(
  base: Base,
  own: RateLimit | "off" | undefined,
): Base | RateLimit | "off" {
  if (own === undefined) return base;
  return own === "off" || typeof base !== "object" ? own : { ...base, ...own };
}

import { isBound } from "../../catalog/server.ts";
import type { Call } from "../core/call.ts";
import { misconfigured } from "../core/tool-error.ts";

/** The service binding that requests for `url` go through, if any. Where it is missing, the call fails. */
export function serviceFor(url: URL, { server, env }: Call): Fetcher | undefined {
  const { binding } = server.info;
  if (!binding || !isBound(url, binding)) return undefined;
  const service = env[binding.name] as Fetcher | undefined;
  if (typeof service?.fetch === "function") return service;
  const advice = env.POSTERN_LOCAL
    ? `"postern dev" and "postern call" run no other Worker. Run both with "wrangler dev", giving it each one's config.`
    : `Add it under "services" in the Wrangler config.`;
  throw misconfigured(`The service binding ${binding.name} is missing.`, advice);
}

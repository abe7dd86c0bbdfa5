import type { RateLimit } from "../../../catalog/tool.ts";
import { askLimiter } from "../../limits/ask.ts";
import type { Limiter } from "../../limits/limiter.ts";
import type { Env } from "../../env.ts";
import type { Viewer } from "../viewer.ts";
import { digits } from "../words.ts";

export type Counts = ReturnType<Limiter["usage"]>;

const SPANS = { perMinute: "this minute", perDay: "in 24 hours", concurrency: "at once" };

/** One subrequest. Undefined if the limiter cannot be reached. */
export const countsFor = (callerId: string, env: Env): Promise<Counts | undefined> =>
  askLimiter<Counts>(env, callerId, async (limiter) => limiter.usage());

export function Meters({ limits, counts }: { limits: RateLimit | "off"; counts?: Counts }) {
  if (limits === "off") return <span class="muted">No rate limit</span>;
  if (!counts) return <span class="muted">Usage could not be read</span>;
  return (
    <>
      {(Object.keys(SPANS) as (keyof RateLimit)[]).map((span) => {
        const allowed = limits[span];
        if (allowed === undefined) return null;
        const left = Math.max(0, allowed - counts[span]);
        return (
          <span class="meter">
            {`${digits(left)} of ${digits(allowed)} calls left ${SPANS[span]}`}
            <progress value={left} max={allowed} aria-hidden="true" />
          </span>
        );
      })}
    </>
  );
}

export async function ownLimits({ caller: { id, rules }, env }: Viewer) {
  const counts = rules.rateLimit === "off" ? undefined : await countsFor(id, env);
  return (
    <div id="limits" class="meters">
      <Meters limits={rules.rateLimit} counts={counts} />
    </div>
  );
}

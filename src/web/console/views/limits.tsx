import type { RateLimit } from "../../../catalog/tool.ts";
import { digits } from "../../../formats/text/format.ts";
import { askLimiter } from "../../../runtime/limits/ask.ts";
import type { Limiter } from "../../../runtime/limits/limiter.ts";
import { limitRequestsOf } from "../../../runtime/stages/limit.ts";
import { serverAt, toolNamed, type Viewer } from "./viewer.ts";

export type Counts = ReturnType<Limiter["usage"]>;

interface Limits {
  total?: RateLimit | "off";
  forTool?: RateLimit;
}

const SPANS = {
  perMinute: "calls left this minute",
  perDay: "calls left in 24 hours",
  concurrency: "calls left at once",
  tokensPerMinute: "tokens left this minute",
  tokensPerDay: "tokens left in 24 hours",
};
const SCOPES = { total: "", forTool: " for this tool" };

/** One subrequest. Undefined if the limiter cannot be reached. */
export const countsFor = (viewer: Viewer, callerId: string, tool?: string): Promise<Counts | undefined> =>
  askLimiter<Counts>(viewer, callerId, async (limiter) => limiter.usage(tool));

const isUnlimited = ({ total = "off", forTool }: Limits): boolean => total === "off" && !forTool;

/** Of the caller's limit and the tool's, the one that will be reached first. */
function meter(span: keyof RateLimit, limits: Limits, counts: Counts) {
  const [nearest] = (["total", "forTool"] as const)
    .flatMap((scope) => {
      const allowed = limits[scope] === "off" ? undefined : limits[scope]?.[span];
      return allowed ? { scope, allowed, left: Math.max(0, allowed - counts[scope][span]) } : [];
    })
    .sort((a, b) => a.left - b.left);
  if (!nearest) return null;
  const { scope, allowed, left } = nearest;
  // Every tool has this limit built in, and it says nothing while no call runs.
  if (span === "concurrency" && scope === "forTool" && left === allowed) return null;
  return (
    <span class="meter">
      {`${digits(left)} of ${digits(allowed)} ${SPANS[span]}${SCOPES[scope]}`}
      <progress value={left} max={allowed} aria-hidden="true" />
    </span>
  );
}

export function Meters({ limits, counts }: { limits: Limits; counts?: Counts }) {
  if (isUnlimited(limits)) return <span class="muted">No rate limit</span>;
  if (!counts) return <span class="muted">Usage could not be read</span>;
  return <>{(Object.keys(SPANS) as (keyof RateLimit)[]).map((span) => meter(span, limits, counts))}</>;
}

/** What a call from the page on screen would be held to. */
export async function ownLimits(viewer: Viewer) {
  const { place } = viewer;
  const access = serverAt(viewer);
  const { id, rules } = access?.caller ?? viewer.caller;
  const tool = access && place.tool ? await toolNamed(access, place.tool) : undefined;
  const request = access && tool && limitRequestsOf({ ...access, tool }).find(({ object }) => object === id);
  const limits = { total: rules.rateLimit, forTool: request?.forTool };
  const counts = isUnlimited(limits) ? undefined : await countsFor(viewer, id, request?.tool);
  return (
    <div id="limits" class="meters">
      <Meters limits={limits} counts={counts} />
    </div>
  );
}

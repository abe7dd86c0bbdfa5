import { counted, digits } from "../../../../formats/text/format.ts";
import { noTotals, type Summary } from "../../../../runtime/activity/read/summary.ts";
import { clockOf, type Period } from "./period.ts";

const HEIGHT = 100;
/** One call among thousands must still be seen. */
const MIN_HEIGHT = 1.5;

/** The bars stretch to any width. The labels are HTML, so that they do not. */
export function Chart({ summary, period }: { summary: Summary; period: Period }) {
  const { since, bucketMs, count, each } = period;
  const buckets = Array.from({ length: count }, (_, index) => {
    const start = since + index * bucketMs;
    const label = clockOf(start).slice(0, each === "day" ? 6 : -3);
    return { label, ...(summary.buckets[start / bucketMs] ?? noTotals()) };
  });
  const most = Math.max(1, ...buckets.map(({ calls }) => calls));
  const bar = (index: number, calls: number, kind: string) => {
    const height = Math.max(MIN_HEIGHT, Math.round((calls / most) * HEIGHT * 10) / 10);
    return calls > 0 && <rect class={kind} x={index + 0.1} y={HEIGHT - height} width="0.8" height={height} />;
  };
  return (
    <figure class="chart">
      <figcaption class="muted">
        <span>{`Calls each ${each}, at most ${digits(most)}`}</span>
        <span>
          <i class="swatch good" /> did not fail <i class="swatch danger" /> failed
        </span>
      </figcaption>
      <svg
        viewBox={`0 0 ${count} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`Calls and failures each ${each}`}
      >
        {buckets.map(({ label, calls, failed }, index) => (
          <g>
            <title>{`${label}: ${counted(calls, "call")}, ${digits(failed)} failed`}</title>
            <rect class="slot" x={index} y="0" width="1" height={HEIGHT} />
            {bar(index, calls, "good")}
            {bar(index, failed, "danger")}
          </g>
        ))}
      </svg>
      <div class="axis muted">
        <span>{buckets[0]?.label}</span>
        <span>{buckets[Math.floor(count / 2)]?.label}</span>
        <span>now (UTC)</span>
      </div>
    </figure>
  );
}

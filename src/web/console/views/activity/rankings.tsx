import { digits } from "../../../../formats/text/format.ts";
import type { Summary, Totals } from "../../../../runtime/activity/read/summary.ts";
import { linkTo, type Place } from "../../shared/place.ts";

const SHOWN = 5;

interface RankingProps {
  title: string;
  whenEmpty: string;
  summary: Summary;
  place: Place;
  score: (totals: Totals) => number | undefined;
  figure: (totals: Totals) => string;
}

function Ranking({ title, whenEmpty, summary, place, score, figure }: RankingProps) {
  const ranked = Object.entries(summary.tools)
    .filter(([, totals]) => score(totals) !== undefined)
    .sort(([, a], [, b]) => (score(b) ?? 0) - (score(a) ?? 0))
    .slice(0, SHOWN);
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {ranked.length === 0 && <p class="muted">{whenEmpty}</p>}
      <ul class="rows">
        {ranked.map(([name, totals]) => {
          const [server, tool] = name.split("/");
          return (
            <li class="heading">
              <a href={linkTo({ ...place, server, tool })}>
                <code>{name}</code>
              </a>
              <span class="cost">{figure(totals)}</span>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

export const Rankings = ({ summary, place }: { summary: Summary; place: Place }) => (
  <div class="rankings">
    <Ranking
      title="Most failing tools"
      whenEmpty="No tool has failed."
      summary={summary}
      place={{ ...place, outcome: "failed" }}
      score={({ failed }) => failed || undefined}
      figure={({ failed, calls }) => `${digits(failed)} of ${digits(calls)} failed`}
    />
    <Ranking
      title="Slowest tools"
      whenEmpty="No call has reached an API."
      summary={summary}
      place={place}
      score={({ ms, timed }) => (timed ? ms / timed : undefined)}
      figure={({ ms, timed, maxMs }) =>
        `${digits(Math.round(ms / timed))} ms on average, ${digits(maxMs)} at most`
      }
    />
  </div>
);

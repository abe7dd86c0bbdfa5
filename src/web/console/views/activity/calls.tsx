import type { ActivityPage, LoggedCall } from "../../../../clients/activity.ts";
import { digits } from "../../../../formats/text/format.ts";
import { visibleLine } from "../../../../formats/text/visible.ts";
import type { Outcome } from "../../../../runtime/activity/model/entry.ts";
import { isFailure } from "../../../../runtime/activity/model/outcomes.ts";
import { linkTo, type Place } from "../../shared/place.ts";
import { clockOf } from "./period.ts";

export const outcomeLabel = (outcome: string): string => outcome.replace("_", " ");

const toneOf = (outcome: string): string =>
  outcome === "ok" ? "good" : isFailure(outcome as Outcome) ? "danger" : "caution";

function Call({ call, place }: { call: LoggedCall; place: Place }) {
  const { time, caller, server, tool, outcome, status, method, path, ms, size, effect, approvedBy, script } =
    call;
  const facts = [
    effect && `write ${effect}`,
    approvedBy && `approved by ${visibleLine(approvedBy)}`,
    script && `script ${script}`,
    ms !== null && `${digits(ms)} ms`,
    size !== null && `size ${digits(size)}`,
  ];
  return (
    <li class="logged">
      <div class="muted">
        <time datetime={time}>{clockOf(time)}</time>
        <a href={linkTo({ ...place, caller })}>
          <bdi>{visibleLine(caller)}</bdi>
        </a>
      </div>
      <div>
        <code>{tool ? `${server}/${tool}` : server}</code>
        {method && <div class="request muted">{`${method} ${path}`}</div>}
        {call.reason && <div class={`reason ${toneOf(outcome)}`}>{call.reason}</div>}
      </div>
      <div class="ending">
        <span class={`badge ${toneOf(outcome)}`}>{`${outcomeLabel(outcome)} ${status ?? ""}`.trim()}</span>
        <div class="muted">{facts.filter(Boolean).join(" · ")}</div>
      </div>
    </li>
  );
}

export function Calls({ page, place }: { page: ActivityPage; place: Place }) {
  const newest = { ...place, cursor: undefined };
  return (
    <section class="card" aria-label="Calls">
      <h2>{place.cursor ? "Older calls" : "Latest calls"}</h2>
      {page.calls.length === 0 && <p class="muted">No call matches.</p>}
      <ul class="rows">
        {page.calls.map((call) => (
          <Call call={call} place={newest} />
        ))}
      </ul>
      {(place.cursor || page.nextCursor) && (
        <nav class="pager" aria-label="Pages">
          <span>{place.cursor && <a href={linkTo(newest)}>Latest</a>}</span>
          <span>{page.nextCursor && <a href={linkTo({ ...place, cursor: page.nextCursor })}>Older</a>}</span>
        </nav>
      )}
    </section>
  );
}

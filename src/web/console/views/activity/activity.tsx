import { counted, digits } from "../../../../formats/text/format.ts";
import { keepsActivity } from "../../../../runtime/activity/entry-of.ts";
import { listQueryIn } from "../../../../runtime/activity/read/parameters.ts";
import type { Filter } from "../../../../runtime/activity/read/query.ts";
import { keptSince, readActivity, readPage, type Whose } from "../../../../runtime/activity/read/read.ts";
import { addTotals, noTotals, type Summary, type Totals } from "../../../../runtime/activity/read/summary.ts";
import type { Viewer } from "../viewer.ts";
import { Calls } from "./calls.tsx";
import { Chart } from "./chart.tsx";
import { Filters } from "./filters.tsx";
import { type Period, periodNamed } from "./period.ts";
import { Rankings } from "./rankings.tsx";

const PAGE_SIZE = "25";

const whoseLog = ({ caller }: Viewer): Whose => (caller.role === "owner" ? "everyone" : caller);

async function summaryOf(viewer: Viewer, period: Period, filter: Partial<Filter> = {}): Promise<Summary> {
  const since = Math.max(period.since, keptSince(viewer));
  const query = { ...filter, kind: "summary" as const, since, bucketMs: period.bucketMs };
  return (await readActivity(viewer, whoseLog(viewer), query)).answer;
}

/** The servers whose latest call of the last day failed through no fault of its caller's. */
export async function failingServers(viewer: Viewer): Promise<Set<string>> {
  const servers = new Map<string, Totals>();
  // The list of servers is worth showing without these marks.
  const summary = keepsActivity(viewer) ? await summaryOf(viewer, periodNamed()).catch(() => {}) : undefined;
  for (const [name, totals] of Object.entries(summary?.tools ?? {})) {
    const [server = ""] = name.split("/");
    servers.set(server, addTotals(servers.get(server) ?? noTotals(), totals));
  }
  const failing = [...servers].filter(([, totals]) => totals.lastServerFailureAt > totals.lastServedAt);
  return new Set(failing.map(([server]) => server));
}

export async function activityView(viewer: Viewer) {
  const { place } = viewer;
  const { caller, server, tool, outcome, cursor } = place;
  const period = periodNamed(place.period);
  const query = listQueryIn({
    caller,
    server,
    tool,
    outcome,
    cursor,
    limit: PAGE_SIZE,
    since: String(period.since),
  });
  const [page, summary] = await Promise.all([
    readPage(viewer, whoseLog(viewer), query),
    cursor ? undefined : summaryOf(viewer, period, query),
  ]);
  const { calls, failed } = Object.values(summary?.buckets ?? {}).reduce(addTotals, noTotals());
  return (
    <div class="activity">
      <h1 tabindex={-1}>{viewer.caller.role === "owner" ? "Activity" : "Your activity"}</h1>
      <Filters viewer={viewer} />
      {page.unreadCallers && (
        <p class="notice caution">
          The calls of {digits(page.unreadCallers)} more anonymous addresses are left out.
        </p>
      )}
      {summary && calls + summary.dropped > 0 && (
        <>
          <section class="card" aria-label="Totals">
            <h2>
              {`${counted(calls, "call")}, ${digits(failed)} failed`}
              {summary.dropped > 0 && `, and ${digits(summary.dropped)} more that were not kept`}
            </h2>
            <Chart summary={summary} period={period} />
          </section>
          <Rankings summary={summary} place={place} />
        </>
      )}
      <Calls page={page} place={place} />
    </div>
  );
}

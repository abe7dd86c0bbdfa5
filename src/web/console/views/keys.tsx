import { holdsNowAndHere } from "../../../auth/callers/in-force.ts";
import { keyCallerId } from "../../../auth/callers/keys.ts";
import type { Key } from "../../../catalog/settings.ts";
import { counted } from "../../../formats/text/format.ts";
import type { Env } from "../../../runtime/platform/env.ts";
import { dateOf } from "../shared/date.ts";
import { type Counts, countsFor, Meters } from "./limits.tsx";
import { Filter, List, pageOf } from "./list.tsx";
import type { Viewer } from "./viewer.ts";

function statusOf({ rules }: Key, counts: Counts | undefined, env: Env): string | undefined {
  if (counts?.revoked) return "revoked";
  if (holdsNowAndHere(rules, env)) return undefined;
  return (rules.expires ?? Infinity) <= Date.now() ? "expired" : "not for this environment";
}

const scopeOf = ({ rules }: Key): string =>
  [
    `Servers: ${rules.servers.join(", ")}`,
    rules.tools && `tools: ${rules.tools.join(", ")}`,
    rules.denyTools && `never: ${rules.denyTools.join(", ")}`,
    rules.readOnly && "reads only",
    rules.approver && "approves calls",
    rules.expires !== undefined && `until ${dateOf(rules.expires)}`,
  ]
    .filter(Boolean)
    .join(" · ");

async function keyRow([hash, key]: [string, Key], viewer: Viewer) {
  const counts = await countsFor(viewer, keyCallerId(hash));
  const status = statusOf(key, counts, viewer.env);
  const { rateLimit } = key.rules;
  return (
    <li class="key">
      <div>
        <strong>{key.name}</strong> {status && <span class="badge danger">{status}</span>}
        <div class="muted">{scopeOf(key)}</div>
      </div>
      <div class="muted">
        {rateLimit === "off"
          ? "Calls are not counted"
          : counts && `${counted(counts.total.perDay, "call")} in 24 hours`}
      </div>
      <div class="meters">{!status && <Meters limits={{ total: rateLimit }} counts={counts} />}</div>
      {!counts?.revoked && (
        <button
          type="button"
          class="small danger"
          data-action="revoke"
          data-hash={hash}
          data-name={key.name}
          aria-label={`Revoke ${key.name}`}
        >
          Revoke
        </button>
      )}
    </li>
  );
}

export async function keyList(viewer: Viewer) {
  const { catalog, place } = viewer;
  const page = pageOf(Object.entries(catalog.settings.keys), place, ([, { name }]) => name);
  return (
    <List page={page} place={place} noun="key">
      {await Promise.all(page.items.map((entry) => keyRow(entry, viewer)))}
    </List>
  );
}

export async function keysView(viewer: Viewer) {
  return (
    <>
      <h1 tabindex={-1}>Keys</h1>
      <p class="muted">
        Make one with <code>{"postern keys create <name> --servers <list>"}</code>, then deploy. Revoking one
        needs no deploy, and cannot be undone.
      </p>
      <section class="card" data-live>
        <Filter label="Filter keys" place={viewer.place} />
        {await keyList(viewer)}
      </section>
    </>
  );
}

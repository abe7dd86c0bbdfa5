import type { ServerInfo } from "../../../catalog/server.ts";
import { counted } from "../../../formats/text/format.ts";
import { firstSentence } from "../../../formats/text/prose.ts";
import { dateOf } from "../shared/date.ts";
import { linkTo } from "../shared/place.ts";
import { Copyable } from "./copyable.tsx";
import { type Access, endpointUrl, serversOf, toolCountOf, type Viewer } from "./viewer.ts";

const SUMMARY_CHARS = 200;

export const summaryOf = ({ description, title = "" }: ServerInfo): string =>
  description ? firstSentence(description, SUMMARY_CHARS) : title;

export const ServerBadges = ({ info }: { info: ServerInfo }) => (
  <>
    {info.public && <span class="badge caution">public</span>}
    {info.listing === "search" && <span class="badge">search mode</span>}
  </>
);

async function serverCard(viewer: Viewer, access: Access, isFailing: boolean) {
  const { server } = access;
  const { info } = server;
  return (
    <li class="card">
      <div class="heading">
        <h2>
          <a href={linkTo({ server: info.name })}>{info.name}</a>
        </h2>
        <ServerBadges info={info} />
        {isFailing && (
          <a
            class="badge danger"
            href={linkTo({ view: "activity", server: info.name, outcome: "failed" })}
            title="Its latest call failed."
          >
            failing
          </a>
        )}
        <span class="cost">{counted(await toolCountOf(access), "tool")}</span>
      </div>
      <p class="muted">{summaryOf(info)}</p>
      <Copyable text={endpointUrl(viewer, server)} what={`the URL of ${info.name}`} />
    </li>
  );
}

export async function serversView(viewer: Viewer, failing: Set<string>) {
  const { approver, expires } = viewer.caller.rules;
  const cards = await Promise.all(
    serversOf(viewer).map((access) => serverCard(viewer, access, failing.has(access.server.info.name))),
  );
  return (
    <>
      <h1 tabindex={-1}>Servers</h1>
      {approver && (
        <p class="notice">
          This key approves calls, in the <a href={linkTo({ view: "inbox" })}>inbox</a>, and makes none.
        </p>
      )}
      {expires !== undefined && <p class="muted">This key works until {dateOf(expires)}.</p>}
      {cards.length === 0 && <p class="muted">There is no server that this key may use.</p>}
      <ul class="servers">{cards}</ul>
    </>
  );
}

import { howToSet } from "../../../catalog/settings.ts";
import { clientSetups, type Connection, KEY_PLACEHOLDER } from "../../../clients/setup.ts";
import { digits } from "../../../formats/text/format.ts";
import type { ServerCatalog } from "../../../runtime/core/catalog.ts";
import { unsetEnv } from "../../admin/unset-env.ts";
import { Copyable } from "./copyable.tsx";
import { Filter } from "./list.tsx";
import { ScriptLinks } from "./scripts.tsx";
import { ServerBadges, summaryOf } from "./servers.tsx";
import { toolPanel } from "./tool.tsx";
import { toolList } from "./tools.tsx";
import { type Access, endpointUrl, toolsOf, type Viewer } from "./viewer.ts";

function Setups({ connection, hasKey }: { connection: Connection; hasKey: boolean }) {
  return (
    <div data-connection={JSON.stringify(connection)}>
      {clientSetups(connection).map(({ id, client, steps, text }, index) => (
        <details class="client" name="client" open={index === 0}>
          <summary>{client}</summary>
          <p class="muted">{steps}</p>
          {text && (
            <Copyable text={text} what={`the set-up for ${client}`}>
              {hasKey && text.includes(KEY_PLACEHOLDER) && (
                <button type="button" class="small" data-action="copy-with-key" data-client={id}>
                  Copy with my key
                </button>
              )}
            </Copyable>
          )}
        </details>
      ))}
    </div>
  );
}

async function costOf(access: Access): Promise<string> {
  if (access.server.info.listing === "search") {
    return "Clients search this server's tools, so a tool costs its tokens only once the model looks it up.";
  }
  const tokens = (await toolsOf(access)).reduce((sum, [, , , cost = 0]) => sum + cost, 0);
  return `Listing these tools takes about ${digits(tokens)} tokens of a model's context.`;
}

async function connectPanel(viewer: Viewer, access: Access) {
  const { info } = access.server;
  const url = endpointUrl(viewer, access.server);
  return (
    <section class="card panel">
      <h2>Connect a client</h2>
      <p class="muted">{await costOf(access)}</p>
      <Copyable text={url} what="the URL" />
      <Setups
        hasKey={viewer.caller.role !== "person"}
        connection={{
          name: info.name,
          url,
          public: info.public,
          oauth: viewer.catalog.settings.oauth !== "off",
        }}
      />
    </section>
  );
}

function unsetVariables(viewer: Viewer, { info }: ServerCatalog) {
  return (viewer.caller.role === "owner" ? unsetEnv(viewer, info) : []).map(({ name, kind }) => (
    <p class="notice bad">{`${name} is not set. ${howToSet(name, kind)}`}</p>
  ));
}

export async function serverView(viewer: Viewer, access: Access) {
  const { place } = viewer;
  const { info } = access.server;
  return (
    <>
      <div class="heading">
        <h1 tabindex={-1}>{info.name}</h1>
        <ServerBadges info={info} />
        <span class="muted">{summaryOf(info)}</span>
      </div>
      {unsetVariables(viewer, access.server)}
      <ScriptLinks viewer={viewer} access={access} />
      <div class={place.tool ? "columns with-tool" : "columns"}>
        <section class="card tools" aria-label="Tools">
          <Filter label="Filter tools" place={place} />
          {await toolList(viewer, access)}
        </section>
        {await (place.tool ? toolPanel(viewer, access, place.tool) : connectPanel(viewer, access))}
      </div>
    </>
  );
}

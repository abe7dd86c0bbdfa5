import type { Child, PropsWithChildren } from "hono/jsx";
import { keepsActivity } from "../../../runtime/activity/entry-of.ts";
import type { WorkerContext } from "../../../runtime/core/context.ts";
import { hasStorageKey } from "../../../runtime/platform/sealing.ts";
import { ProviderButtons } from "../../session/provider-buttons.tsx";
import { linkTo, type Place } from "../shared/place.ts";
import { hasInbox } from "./inbox.tsx";
import type { Viewer } from "./viewer.ts";

/** All that is sent without a key. The key's field has no name, so a browser cannot submit it anywhere. */
export const Shell = ({ context }: { context: WorkerContext }) => (
  <>
    <p id="problem" class="notice bad" role="alert" hidden />
    <form id="sign-in" class="card" method="post" hidden>
      <h1>Sign in</h1>
      <p class="muted">See your servers, connect a client and try a tool.</p>
      <label for="key">Key</label>
      <input id="key" type="password" autocomplete="current-password" required />
      <div class="actions">
        <button class="primary">Sign in</button>
      </div>
      <p class="muted">This tab remembers the key until you close it or sign out.</p>
      <ProviderButtons context={context} returnTo="/" />
    </form>
    <noscript>The console needs JavaScript.</noscript>
    <div id="view" />
    <div id="finished" role="status" />
    <p id="announcer" class="unseen" role="status" />
  </>
);

export function Frame({ viewer, limits, children }: PropsWithChildren<{ viewer: Viewer; limits: Child }>) {
  const { caller, place } = viewer;
  const tab = (label: string, view?: Place["view"]) => (
    <a href={linkTo({ view })} aria-current={place.view === view ? "true" : undefined}>
      {label}
    </a>
  );
  return (
    <>
      <div class="bar">
        <nav aria-label="Console">
          {tab("Servers")}
          {hasInbox(caller) && tab("Inbox", "inbox")}
          {keepsActivity(viewer) && tab("Activity", "activity")}
          {caller.role === "owner" && tab("Keys", "keys")}
          {caller.role === "owner" && hasStorageKey(viewer.env) && tab("People", "people")}
          {caller.role === "person" && <a href={`${viewer.basePath}/connect`}>Connections</a>}
        </nav>
        {limits}
        <div class="who">
          <strong>{caller.name}</strong>
          <button type="button" class="small" data-action="sign-out">
            Sign out
          </button>
        </div>
      </div>
      {children}
    </>
  );
}

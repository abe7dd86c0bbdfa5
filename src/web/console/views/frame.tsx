import type { Child, PropsWithChildren } from "hono/jsx";
import { linkTo } from "../shared/place.ts";
import type { Viewer } from "./viewer.ts";

/** All that is sent without a key. The key's field has no name, so a browser cannot submit it anywhere. */
export const Shell = () => (
  <>
    <p id="problem" class="notice bad" role="alert" hidden />
    <form id="sign-in" class="card" hidden>
      <h1>Sign in</h1>
      <p class="muted">See your servers, connect a client and try a tool.</p>
      <label for="key">Key</label>
      <input id="key" type="password" autocomplete="current-password" required />
      <div class="actions">
        <button class="primary">Sign in</button>
      </div>
      <p class="muted">This tab remembers the key until you close it or sign out.</p>
    </form>
    <noscript>The console needs JavaScript.</noscript>
    <div id="view" />
    <p id="announcer" class="unseen" role="status" />
  </>
);

export function Frame({ viewer, limits, children }: PropsWithChildren<{ viewer: Viewer; limits: Child }>) {
  const { caller, place } = viewer;
  const isAtKeys = place.view === "keys";
  return (
    <>
      <div class="bar">
        <nav aria-label="Console">
          <a href={linkTo({})} aria-current={isAtKeys ? undefined : "true"}>
            Servers
          </a>
          {caller.role === "owner" && (
            <a href={linkTo({ view: "keys" })} aria-current={isAtKeys ? "true" : undefined}>
              Keys
            </a>
          )}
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

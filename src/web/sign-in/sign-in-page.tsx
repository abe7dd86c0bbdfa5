import type { ConsentDescription } from "@cloudflare/workers-oauth-provider";
import { ALL_SERVERS } from "../../catalog/server.ts";
import { cutText } from "../../formats/text/cut.ts";
import { visible } from "../../formats/text/visible.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { hasStorageKey } from "../../runtime/platform/sealing.ts";
import { answerPage } from "../pages/page.tsx";
import { KeyField, Problem } from "../pages/parts.tsx";
import { ProviderButtons } from "../session/provider-buttons.tsx";

const MAX_NAME_LENGTH = 60;

interface SignIn {
  client: ConsentDescription;
  context: WorkerContext;
  /** As the client wrote it. Nothing of the catalog is shown. */
  server?: string;
  problem?: string;
}

export function answerSignInPage({ context, client, server, problem }: SignIn): Response {
  const { host } = new URL(context.request.url);
  const { settings, servers } = context.catalog;
  const isForAll = server === ALL_SERVERS;
  const hasProviders = settings.providers.length > 0;
  const mayConnect =
    hasStorageKey(context.env) &&
    [...servers.values()].some(({ info }) => Object.values(info.secrets).some(({ perCaller }) => perCaller));
  const { clientName, clientDomain, redirectUri, redirectIsLoopback } = client;
  const name = visible(cutText(clientName, MAX_NAME_LENGTH));
  const redirect = new URL(redirectUri);
  const isWeb = /^https?:$/.test(redirect.protocol);
  return answerPage(
    { title: "Connect an app", status: problem ? 403 : 200, leavesSite: true },
    <form class="card" method="post">
      <h1>Connect an app</h1>
      <dl>
        <dt>App</dt>
        <dd>
          <bdi>{name}</bdi>
          <div class="muted">
            {clientDomain ? `Published by ${clientDomain}` : "It chose this name, which nobody has checked"}
          </div>
        </dd>
        <dt>Access goes to</dt>
        <dd>
          <strong>{isWeb ? redirect.host : redirect.href}</strong>
          {(redirectIsLoopback || !isWeb) && <div class="muted">A program on this device</div>}
        </dd>
        <dt>Server</dt>
        <dd>
          {server && <strong>{isForAll ? "All that you may use" : server}</strong>} on {host}
        </dd>
      </dl>
      <p>
        The app will be able to do on {isForAll ? "these servers" : "this server"} all that{" "}
        {hasProviders ? "you" : "your key"} can. Go on only if you just asked it to connect.
      </p>
      <Problem text={problem} />
      {!server && (
        <>
          <label for="server">Server name, from the URL that you gave the app</label>
          <input id="server" name="server" autocapitalize="none" required />
        </>
      )}
      <ProviderButtons context={context} />
      <KeyField label={hasProviders ? "Or use a Postern key" : "Postern key"} />
      <p class="muted">The app never sees the key, and its access ends when the key does.</p>
      {mayConnect && (
        <label class="choice">
          <input type="checkbox" name="connect" checked />
          Then connect my own account at the API, if the server needs it
        </label>
      )}
      <div class="actions">
        <button class={hasProviders ? undefined : "primary"} name="decision" value="allow">
          Connect
        </button>
        <button name="decision" value="deny" formnovalidate>
          Cancel
        </button>
      </div>
    </form>,
  );
}

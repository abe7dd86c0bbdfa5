import type { ServerInfo } from "../../catalog/server.ts";
import type { Connection } from "../../runtime/accounts/credential-store.ts";
import type { CredentialSlot } from "../../runtime/accounts/slot.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import type { HttpError } from "../../runtime/core/http-error.ts";
import { answerPage } from "../pages/page.tsx";
import { Problem } from "../pages/parts.tsx";
import style from "./connections.css";

/** A credential that a server takes from each caller. */
export interface Offer {
  info: ServerInfo;
  slot: CredentialSlot;
}

interface Connections {
  context: WorkerContext;
  caller: Caller;
  offers: Offer[];
  connections: Connection[];
  /** The page is for one server. */
  isLink: boolean;
  hasApp: boolean;
  problem?: HttpError;
}

const shown = (hosts: string): string => hosts.replace(/:443\b/g, "");

const Remove = () => (
  <button name="remove" value="yes" formnovalidate>
    Remove
  </button>
);

function OfferForm({ info, slot, savedAt }: Offer & { savedAt?: number }) {
  const field = `${info.name}-${slot.name}`;
  const tone = savedAt ? undefined : "primary";
  return (
    <form class="connection" method="post">
      <h2>
        {info.title ?? info.name}
        <span class={savedAt ? "state on" : "state"}>{savedAt ? "Connected" : "Not connected"}</span>
      </h2>
      <p class="muted">
        <code>{slot.name}</code> is sent only to {shown(slot.hosts.join(", "))}.
        {savedAt && ` Stored on ${new Date(savedAt).toISOString().slice(0, 10)}.`}
      </p>
      <input type="hidden" name="server" value={info.name} />
      <input type="hidden" name="slot" value={slot.id} />
      {!slot.flow && (
        <>
          <label for={field}>{savedAt ? "A new value" : "Your own token or key for this API"}</label>
          <input id={field} name="value" type="password" autocomplete="off" required />
        </>
      )}
      <div class="actions">
        {slot.flow ? (
          <button class={tone} name="authorize" value="yes">
            {savedAt ? "Connect again" : "Connect"}
          </button>
        ) : (
          <button class={tone}>{savedAt ? "Replace" : "Save"}</button>
        )}
        {savedAt && <Remove />}
      </div>
    </form>
  );
}

const UnusedForm = ({ slotId }: Connection) => (
  <form class="connection" method="post">
    <h2>
      {shown(slotId)} <span class="state">Not in use</span>
    </h2>
    <p class="muted">None of your servers takes this any more.</p>
    <input type="hidden" name="slot" value={slotId} />
    <Remove />
  </form>
);

export function answerConnectionsPage(page: Connections): Response {
  const { context, caller, offers, connections, isLink, hasApp, problem } = page;
  const savedAtOf = ({ slot }: Offer) => connections.find(({ slotId }) => slotId === slot.id)?.savedAt;
  const unused = connections.filter(
    ({ slotId }) => !isLink && offers.every(({ slot }) => slot.id !== slotId),
  );
  const isDone = isLink && offers.length > 0 && offers.every(savedAtOf);
  const title = isLink ? "Connect your account" : "Your connections";
  return answerPage(
    { title, status: problem?.status, style, leavesSite: true },
    <section class="card">
      <h1>{title}</h1>
      <p>
        Calls from <strong>{caller.name}</strong> will use {isLink ? "what you connect here" : "these"}.
        Values are stored encrypted, and never shown again.
      </p>
      <Problem text={problem?.message} />
      {isDone && !problem && !hasApp && (
        <p class="notice" role="status">
          You are connected. Go back to your app, and ask again.
        </p>
      )}
      {offers.length + unused.length === 0 && <p class="notice">There is nothing for you to connect.</p>}
      {offers.map((offer) => (
        <OfferForm {...offer} savedAt={savedAtOf(offer)} />
      ))}
      {unused.map(UnusedForm)}
      <form class="connection actions" method="post">
        {hasApp ? (
          <button class={isDone ? "primary" : undefined} name="continue" value="yes">
            {isDone ? "Continue to the app" : "Skip for now"}
          </button>
        ) : (
          <>
            <button name="sign-out" value="yes">
              Sign out
            </button>
            {isLink && <a href={`${context.basePath}/connect`}>All your connections</a>}
          </>
        )}
      </form>
    </section>,
  );
}

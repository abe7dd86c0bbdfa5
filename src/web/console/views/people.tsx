import type { Member } from "../../../runtime/accounts/account.ts";
import { askAccount, DIRECTORY } from "../../../runtime/accounts/ask.ts";
import { describeMember } from "../../admin/people.ts";
import { Filter, List, pageOf } from "./list.tsx";
import type { Viewer } from "./viewer.ts";

async function memberRow(member: Member, viewer: Viewer) {
  const { id, name, isPerson, revoked, signedInAt, connections } = await describeMember(viewer, member);
  const [change, label] = !isPerson
    ? ["clear", "Clear"]
    : revoked
      ? ["restore", "Restore"]
      : ["revoke", "Revoke"];
  const secrets = connections.map(({ secret }) => secret).join(", ");
  return (
    <li class="key">
      <div>
        <strong>{name}</strong> {revoked && <span class="badge danger">revoked</span>}
        <div class="muted">{secrets ? `Connected: ${secrets}` : "Nothing is connected"}</div>
      </div>
      <div class="muted">
        {isPerson && (signedInAt ? `Signed in on ${signedInAt.slice(0, 10)}` : "Signed out")}
      </div>
      <div class="meters" />
      <button
        type="button"
        class={revoked ? "small" : "small danger"}
        data-action="change-person"
        data-change={change}
        data-id={id}
        data-name={name}
        aria-label={`${label} ${name}`}
      >
        {label}
      </button>
    </li>
  );
}

export async function peopleList(viewer: Viewer) {
  const members = await askAccount(viewer, DIRECTORY, "members");
  members.sort((a, b) => a.name.localeCompare(b.name));
  const page = pageOf(members, viewer.place, ({ name }) => name);
  return (
    <List page={page} place={viewer.place} noun="account">
      {await Promise.all(page.items.map((member) => memberRow(member, viewer)))}
    </List>
  );
}

export async function peopleView(viewer: Viewer) {
  return (
    <>
      <h1 tabindex={-1}>People</h1>
      <p class="muted">
        Everyone who has signed in or stored a credential. Revoking a person needs no deploy, and deletes what
        they stored.
      </p>
      <section class="card">
        <Filter label="Filter people" place={viewer.place} />
        {await peopleList(viewer)}
      </section>
    </>
  );
}

import { Hono } from "hono";
import { PERSON_PREFIX } from "../../auth/callers/person.ts";
import type { Member } from "../../runtime/accounts/account.ts";
import { askAccount, DIRECTORY } from "../../runtime/accounts/ask.ts";
import { parseSlotId } from "../../runtime/accounts/slot.ts";
import { forgetAccount } from "../../runtime/accounts/signed-in-person.ts";
import type { RouterEnv, WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";

/** Each entry costs a subrequest, of which the free plan allows 50. */
const PAGE_SIZE = 25;

const timeOf = (ms?: number) => (ms === undefined ? null : new Date(ms).toISOString());

/** What the owner may know of an account, which is never a value. */
export async function describeMember(context: WorkerContext, { id, name }: Member) {
  const { revoked, signedInAt, connections, unreadable } = await askAccount(context, id, "summary");
  return {
    id,
    name,
    isPerson: id.startsWith(PERSON_PREFIX),
    revoked,
    unreadable,
    signedInAt: timeOf(signedInAt),
    connections: connections.map(({ slotId, kind = "unreadable", savedAt }) => ({
      ...parseSlotId(slotId),
      kind,
      savedAt: timeOf(savedAt),
    })),
  };
}

/** Everyone who has signed in or stored a credential. */
export const people = new Hono<RouterEnv>();

people.get("/", async (c) => {
  const { context } = c.env;
  const rest = await askAccount(context, DIRECTORY, "members", c.req.query("cursor"), PAGE_SIZE + 1);
  const page = rest.slice(0, PAGE_SIZE);
  return c.json({
    people: await Promise.all(page.map((member) => describeMember(context, member))),
    nextCursor: rest.length > PAGE_SIZE ? page.at(-1)?.id : undefined,
  });
});

for (const action of ["revoke", "restore", "clear"] as const) {
  people.post(`/:id/${action}`, async (c) => {
    const { context } = c.env;
    const member = (await askAccount(context, DIRECTORY, "members")).find(
      ({ id }) => id === c.req.param("id"),
    );
    if (!member) throw new HttpError(404, "Nobody with that id has signed in or stored a credential.");
    if (action !== "clear" && !member.id.startsWith(PERSON_PREFIX))
      throw new HttpError(
        400,
        `${member.name} is not a person who signs in. For a key, use "postern keys revoke".`,
      );
    await askAccount(context, member.id, action);
    forgetAccount(member.id);
    return c.json(await describeMember(context, member));
  });
}

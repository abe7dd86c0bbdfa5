import { z } from "zod";
import { PREVIOUS_STORAGE_KEY_SECRET } from "../../catalog/settings.ts";
import { counted } from "../../formats/text/format.ts";
import { didYouMean } from "../../formats/text/nearest.ts";
import { adminAt, type AskAdmin } from "../client/admin.ts";
import { deploymentUrlOf } from "../client/deployment.ts";
import type { VarSources } from "../env/vars.ts";
import { CliError } from "../terminal/error.ts";
import { oneLine, printJson, table } from "../terminal/output.ts";

type Options = VarSources & { url: string; json?: boolean };

const memberFormat = z.looseObject({
  id: z.string(),
  name: z.string(),
  revoked: z.boolean(),
  signedInAt: z.string().nullable(),
  connections: z.array(z.looseObject({ secret: z.string(), kind: z.string() })),
});
const pageFormat = z.object({ people: z.array(memberFormat), nextCursor: z.string().optional() });

type Member = z.output<typeof memberFormat>;

const adminFor = (options: Options) => adminAt(deploymentUrlOf(options.url), options, "Managing people");

async function everyone(ask: AskAdmin): Promise<Member[]> {
  const members: Member[] = [];
  for (let cursor: string | undefined = ""; cursor !== undefined;) {
    const { data } = pageFormat.safeParse(await ask("GET", `/people?cursor=${encodeURIComponent(cursor)}`));
    if (!data) throw new CliError("The answer is not Postern's. Is that the deployment's URL?");
    members.push(...data.people);
    cursor = data.nextCursor;
  }
  return members.sort((a, b) => a.name.localeCompare(b.name));
}

export async function listPeople(options: Options): Promise<void> {
  const people = await everyone(await adminFor(options));
  if (options.json) return printJson({ people });
  if (people.length === 0) return console.log("Nobody has signed in or stored a credential.");
  const rows = people.map(({ name, revoked, signedInAt, connections }) => [
    name,
    revoked ? "revoked" : (signedInAt?.slice(0, 10) ?? "-"),
    connections
      .map(({ secret, kind }) => (kind === "unreadable" ? `${secret} (${kind})` : secret))
      .join(", "),
  ]);
  console.log(
    table([["Name", "Signed in", "Connected"], ...rows.map((row) => row.map((cell) => oneLine(cell)))]),
  );
}

const change =
  (action: string, outcome: string) =>
  async (which: string, options: Options): Promise<void> => {
    const ask = await adminFor(options);
    const people = await everyone(ask);
    const [member, ...others] = people.filter(({ id, name }) => which === id || which === name);
    const names = people.map(({ name }) => name);
    if (!member) throw new CliError(`Nobody there is named "${which}".${didYouMean(which, names)}`);
    if (others.length > 0)
      throw new CliError(`Several are named "${which}". Give an id from "postern people list --json".`);
    const changed = await ask("POST", `/people/${encodeURIComponent(member.id)}/${action}`);
    if (options.json) return printJson(changed);
    console.log(`${oneLine(member.name)} ${outcome}`);
  };

export const revokePerson = change(
  "revoke",
  "is refused within seconds, and all that they stored is deleted.",
);
export const restorePerson = change("restore", "may sign in again.");
export const clearPerson = change("clear", "is signed out, and all that they stored is deleted.");

/** An account moves to the present storage key when it is read, and a listing reads them all. */
export async function reencrypt(options: Options): Promise<void> {
  const people = await everyone(await adminFor(options));
  const unread = people.filter(({ unreadable }) => unreadable !== 0).map(({ name }) => oneLine(name));
  if (unread.length > 0)
    throw new CliError(
      `No storage key opens all that these stored: ${unread.join(", ")}. Set ${PREVIOUS_STORAGE_KEY_SECRET} to the old key, or run "postern people clear" for each.`,
    );
  if (options.json) return printJson({ accounts: people.length });
  console.log(
    `The present storage key opens ${counted(people.length, "account")}. ${PREVIOUS_STORAGE_KEY_SECRET} can be deleted.`,
  );
}

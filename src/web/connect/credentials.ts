import { admit, unauthorised } from "../../auth/admit.ts";
import { readBounded } from "../../formats/http/read-bounded.ts";
import { own } from "../../formats/json/objects.ts";
import {
  connect,
  disconnect,
  MAX_CREDENTIAL_BYTES,
  pastedCredential,
} from "../../runtime/accounts/connections.ts";
import { mayStore, slotOf } from "../../runtime/accounts/slot.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { requireStorageKey } from "../session/round-trip.ts";

/** `PUT` and `DELETE /<server>/credentials/<NAME>`: a caller's own value, without a browser. */
export async function changeCredential(
  context: WorkerContext,
  server: string,
  name: string,
): Promise<Response> {
  const { request, catalog } = context;
  const { caller } = await admit(context, server);
  if (caller.rules.approver)
    throw new HttpError(403, "An approver makes no calls, and so stores no credentials.");
  if (!mayStore(caller)) throw unauthorised(context);
  const info = catalog.servers.get(server)?.info;
  if (!info || !own(info.secrets, name)?.perCaller)
    throw new HttpError(404, "This server has no secret of that name which each caller brings.");
  const slot = slotOf(info, name, caller);
  if (!slot)
    throw new HttpError(409, `The operator has set this caller's ${name}, so it cannot store its own.`);
  requireStorageKey(context);

  if (request.method === "DELETE") await disconnect(context, caller, slot.id);
  else {
    const body = await readBounded(request, MAX_CREDENTIAL_BYTES);
    if (!body) throw new HttpError(413, `The value is over ${MAX_CREDENTIAL_BYTES} bytes.`);
    await connect(context, caller, slot, pastedCredential(new TextDecoder().decode(body)));
  }
  return new Response(null, { status: 204 });
}

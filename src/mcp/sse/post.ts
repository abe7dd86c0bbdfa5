import {
  isInitializeRequest,
  isJsonContentType,
  isSpecType,
  type JSONRPCMessage,
} from "@modelcontextprotocol/server";
import { askObject } from "../../runtime/core/ask-object.ts";
import type { RequestContext } from "../../runtime/core/context.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { isRandomId } from "../../runtime/platform/random-id.ts";
import { invalidRequest } from "../messages/invalid-request.ts";
import { readMessage } from "../messages/read-message.ts";
import { takesForms } from "../server/elicitation.ts";
import { MAX_RUNNING_REQUESTS } from "./limits.ts";
import type { PostedMessage } from "./runner.ts";
import { type ReceiveStatus, sessionNamed } from "./session.ts";

const ERRORS: Record<Exclude<ReceiveStatus, "accepted">, () => HttpError> = {
  unknown: () => new HttpError(404, "No such session. It may have closed: open the stream again."),
  duplicate: () => invalidRequest("a request with this id is still running."),
  busy: () =>
    new HttpError(429, `Too many requests at once: the limit is ${MAX_RUNNING_REQUESTS} for each session.`, {
      headers: { "Retry-After": "1" },
    }),
};

/** Hands one message to its session. Any answer arrives on the stream. */
export async function postMessage(context: RequestContext, sessionId: string): Promise<Response> {
  const { request, endpoint, caller } = context;
  if (!isRandomId(sessionId)) throw ERRORS.unknown();
  if (!isJsonContentType(request.headers.get("content-type")))
    throw new HttpError(415, "Unsupported media type: Content-Type must be application/json.");
  const message = await readMessage(request);
  if (!isSpecType.JSONRPCMessage(message)) throw invalidRequest("the body must be one JSON-RPC message.");

  const post: PostedMessage = {
    server: endpoint.info.name,
    caller,
    url: request.url,
    headers: [...request.headers],
    text: JSON.stringify(message),
    route: routeOf(message as JSONRPCMessage),
  };
  // Never retried: the session may already have started the call.
  const status = await askObject<ReceiveStatus>(context, () =>
    sessionNamed(context, sessionId).receive(post),
  );
  if (!status)
    throw new HttpError(503, "The session did not answer. If this was a write, check before you try again.");
  if (status !== "accepted") throw ERRORS[status]();
  return new Response("Accepted", { status: 202 });
}

function routeOf(message: JSONRPCMessage): PostedMessage["route"] {
  if (!("method" in message))
    return message.id === undefined ? { kind: "other" } : { kind: "reply", id: message.id };
  if ("id" in message) return { kind: "request", id: message.id, declares: declaredIn(message) };
  const id = isSpecType.CancelledNotification(message) ? message.params.requestId : undefined;
  return id === undefined ? { kind: "other" } : { kind: "cancellation", id };
}

/** Only what a later request needs, so that a client cannot choose how much is stored. */
function declaredIn(message: JSONRPCMessage) {
  if (!isInitializeRequest(message)) return undefined;
  const { capabilities } = message.params;
  const modes = {
    ...(takesForms(capabilities) && { form: {} }),
    ...(capabilities.elicitation?.url && { url: {} }),
  };
  return modes.form || modes.url ? { elicitation: modes } : {};
}

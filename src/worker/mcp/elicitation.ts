import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputRequired,
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Question, User } from "../call/call.ts";
import { isRandomId } from "../random-id.ts";

const QUESTION_KEY = "confirm";

/** Declaring elicitation with no mode means forms. */
export function takesForms({ elicitation }: ClientCapabilities = {}): boolean {
  return Boolean(elicitation && (elicitation.form || !elicitation.url));
}

/** The person behind the client, if the client can put a question to them. */
export function userOf(server: Server, { mcpReq }: ServerContext): User | undefined {
  const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
  if (!takesForms(envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities()))
    return undefined;

  const token = mcpReq.requestState();
  // One that has merely expired gets the question again.
  if (typeof token === "string" && !isRandomId(token))
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid requestState: send it back unchanged.");
  const response = inputResponse(mcpReq.inputResponses, QUESTION_KEY);
  if (typeof token !== "string" || response.kind !== "elicit") return {};
  return { reply: { token, agreed: response.action === "accept" } };
}

export function askUser({ question, token }: Question) {
  const request = inputRequired.elicit({
    message: question,
    requestedSchema: { type: "object", properties: {} },
  });
  return inputRequired({ inputRequests: { [QUESTION_KEY]: request }, requestState: token });
}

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
import type { Input, Reply, User } from "../../runtime/core/call.ts";
import { ConfirmationQuestion } from "../../runtime/core/tool-error.ts";
import { isRandomId } from "../../runtime/platform/random-id.ts";

const QUESTION_KEY = "confirm";

/** Some clients accept a form by themselves if it requires nothing, so the yes is a field, with no default. */
const FORM = {
  type: "object" as const,
  properties: { confirm: { type: "boolean" as const, title: "Yes, make this call" } },
  required: ["confirm"],
};

/** Declaring elicitation with no mode means forms. */
export function takesForms({ elicitation }: ClientCapabilities = {}): boolean {
  return Boolean(elicitation && (elicitation.form || !elicitation.url));
}

function capabilitiesOf(
  server: Server,
  { envelope }: ServerContext["mcpReq"],
): ClientCapabilities | undefined {
  const declared = envelope as Record<string, ClientCapabilities | undefined> | undefined;
  return declared?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
}

/** A link is offered once. If the call comes back still unconnected, the model gets it as text. */
export const takesLink = (server: Server, { mcpReq }: ServerContext): boolean =>
  Boolean(capabilitiesOf(server, mcpReq)?.elicitation?.url) && mcpReq.inputResponses === undefined;

export function askToOpen(url: string) {
  const request = inputRequired.elicitUrl({ url, message: `Connect your account to go on: ${url}` });
  return inputRequired({ inputRequests: { connect: request } });
}

/** The person behind the client, if the client can put a question to them. */
export function userOf(server: Server, { mcpReq }: ServerContext): User | undefined {
  if (!takesForms(capabilitiesOf(server, mcpReq))) return undefined;

  const token = mcpReq.requestState();
  // One that has merely expired gets the question again.
  if (typeof token === "string" && !isRandomId(token))
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid requestState: send it back unchanged.");
  const response = inputResponse(mcpReq.inputResponses, QUESTION_KEY);
  const isReplying = token !== undefined || mcpReq.inputResponses !== undefined;
  if (typeof token !== "string" || response.kind !== "elicit") return { isReplying };
  return { isReplying, reply: { token, answer: answerIn(response) } };
}

function answerIn({ action, content }: { action: string; content?: Input }): Reply["answer"] {
  const confirmed = action === "accept" ? content?.confirm : undefined;
  if (confirmed === true) return "yes";
  return action === "decline" || confirmed === false ? "no" : "none";
}

export function askUser({ message, token }: ConfirmationQuestion) {
  const request = inputRequired.elicit({ message, requestedSchema: FORM });
  return inputRequired({ inputRequests: { [QUESTION_KEY]: request }, requestState: token });
}

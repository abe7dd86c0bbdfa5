import { processUserInfoResponse, userInfoRequest } from "oauth4webapi";
import type { CodeClient } from "./client.ts";
import { ProviderError } from "./error.ts";
import type { Claims } from "./tokens.ts";
import { sendingBy } from "./transport.ts";

/** Many providers keep the email and groups out of the ID token. Undefined if there is no endpoint, or it refuses. */
export async function userInfo(
  client: CodeClient,
  token: string,
  subject: string,
): Promise<Claims | undefined> {
  const { server, transport } = client;
  if (!server.userinfo_endpoint) return undefined;
  const us = { client_id: client.clientId };
  const response = await userInfoRequest(server, us, token, sendingBy(transport));
  if (!response.ok) return undefined;
  return processUserInfoResponse(server, us, subject, response).catch(() => {
    throw new ProviderError("unavailable", `${server.issuer} gave user info that is not this person's.`);
  });
}

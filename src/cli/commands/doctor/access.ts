import { valueAt } from "../../../compiler/source/source.ts";
import { CliError } from "../../terminal/error.ts";
import { jsonOf, request } from "../../client/http.ts";

/** Checks how an MCP endpoint answers a client that has no key. */

export const postWithoutKey = (endpoint: string): Promise<Response> =>
  request(endpoint, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  });

export const resourceMetadataIn = (challenge: Response): string | undefined =>
  /resource_metadata="([^"]+)"/.exec(challenge.headers.get("www-authenticate") ?? "")?.[1];

/** Follows discovery as a client does (RFC 9728, then RFC 8414), and throws at the first thing that would stop one. */
export async function checkDiscovery(baseUrl: string, endpoint: string, metadataUrl: string): Promise<void> {
  const { origin } = new URL(baseUrl);
  const basePath = baseUrl.slice(origin.length);
  const expect = (isRight: boolean, problem: string) => {
    if (!isRight) throw new CliError(problem);
  };
  const isHere = (url: unknown) => typeof url === "string" && URL.parse(url)?.origin === origin;
  const read = async (url: string) => {
    const response = await request(url);
    expect(response.ok, `${url} answered ${response.status}.`);
    const metadata = await jsonOf(response);
    return (field: string) => [valueAt(metadata, [field])].flat();
  };

  expect(
    isHere(metadataUrl),
    `The 401 points to ${metadataUrl}, on another origin. Does a proxy change the host?`,
  );
  const resource = await read(metadataUrl);
  expect(
    resource("resource")[0] === endpoint,
    `The resource is ${String(resource("resource")[0])}, not the URL that users paste.`,
  );
  expect(resource("authorization_servers").includes(baseUrl), `The authorization server is not ${baseUrl}.`);

  const issuer = await read(`${origin}/.well-known/oauth-authorization-server${basePath}`);
  expect(issuer("issuer")[0] === baseUrl, `The issuer is not ${baseUrl}.`);
  for (const field of ["authorization_endpoint", "token_endpoint", "registration_endpoint"])
    expect(isHere(issuer(field)[0]), `${field} is missing, or on another origin.`);
  expect(issuer("code_challenge_methods_supported").includes("S256"), "PKCE with S256 is not offered.");
  expect(
    issuer("token_endpoint_auth_methods_supported").includes("none"),
    "Public clients are not offered a way in.",
  );
}

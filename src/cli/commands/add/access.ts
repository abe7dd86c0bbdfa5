import type { Api } from "../../../compiler/openapi/api.ts";
import { isPlainAddress } from "../../../compiler/spec/templates/url.ts";
import type { ParsedFile } from "../../documents/parse.ts";
import { CliError } from "../../terminal/error.ts";
import { askForLogin } from "./login.ts";
import { probeServer } from "./probe.ts";
import { namesNoServer, type Servers, serversOf } from "./servers.ts";
import { authorizationParameterIn, type CredentialHeader, credentialHeaderIn } from "./undeclared.ts";

export interface AccessOptions {
  baseUrl?: string;
  auth?: string[];
  list?: boolean;
}

/** Where the API is, and what is known of its credential beyond the document's security schemes. */
interface Access {
  servers: Servers;
  observed?: CredentialHeader;
  /** Headers that the user gave for the API's own origin. */
  headers?: Record<string, string>;
}

/** `login` holds the headers that opened the document, and the origin that they were for. */
export async function findAccess(
  api: Api,
  entry: ParsedFile,
  login: { origin: string; headers?: Record<string, string> },
  options: AccessOptions,
  mayAsk: boolean,
): Promise<Access> {
  const servers = await chooseServers(api, entry, options, mayAsk);
  const isSameOrigin = servers.urls.every(({ origin }) => origin === login.origin);
  let headers = isSameOrigin ? login.headers : undefined;

  const isGuess = isSameOrigin && !options.baseUrl && !options.list && namesNoServer(entry.data, api);
  const probed = isGuess ? await probeServer(entry.url, api.operations, headers) : undefined;
  if (probed) servers.baseUrl = probed.baseUrl;

  const signs = [credentialHeaderIn(headers), authorizationParameterIn(entry.data), probed?.wants];
  let observed = signs.find((sign) => sign?.prefix !== undefined) ?? signs.find(Boolean);
  const isUnclear = observed && observed.prefix === undefined && api.securitySchemes.size === 0;
  if (isUnclear && mayAsk && !options.auth && !options.list) {
    headers = await askForLogin("The API wants a credential, and its document does not say which.");
    observed = credentialHeaderIn(headers) ?? observed;
  }
  return { servers, observed, headers };
}

async function chooseServers(
  api: Api,
  entry: ParsedFile,
  { baseUrl, list }: AccessOptions,
  mayAsk: boolean,
): Promise<Servers> {
  if (api.operations.length === 0)
    throw new CliError(
      `The document has no operation that can be served. ${api.skipped[0]?.reason ?? ""}`.trim(),
    );
  const documented = baseUrl === undefined ? serversOf(api, entry) : undefined;
  if (documented) return documented;
  // Costs do not depend on the address.
  const given =
    baseUrl ??
    (list
      ? "https://api.example.com"
      : mayAsk
        ? await (
            await import("../../terminal/prompts.ts")
          ).askText("The document does not say where the API is. Its base URL")
        : undefined);
  if (given === undefined)
    throw new CliError("The document does not say where the API is. Give its address with --base-url.");
  if (!isPlainAddress(given))
    throw new CliError(
      "The base URL must be absolute, such as https://api.example.com/v1, with no query or password.",
    );
  return { baseUrl: given.replace(/\/+$/, ""), urls: [new URL(given)], elsewhere: [] };
}

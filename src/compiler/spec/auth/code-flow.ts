import type { CodeFlow } from "../../../catalog/oauth-client.ts";
import type { Tool } from "../../../catalog/tool.ts";
import type { Template } from "../../../catalog/value.ts";
import type { Api } from "../../openapi/api.ts";
import type { SourceNode } from "../../source/source-node.ts";
import type { SpecContext } from "../file/context.ts";
import type { CodeFlowSpec } from "../file/format.ts";
import { forbid, parseTemplate } from "../templates/template.ts";
import { addressAt, isPlainAddress } from "../templates/url.ts";

/** An entry of `api.auth` with `token`: the flow by which each caller fills that secret. */
export interface FlowEntry {
  secret: string;
  flow: CodeFlow;
  node: SourceNode;
}

/** A flow runs in a browser, apart from any call, so it has no arguments, caller or request to read. */
function fixed(parts: Template, ...more: "secret"[]): Template {
  forbid(parts, ["input", "callerName", "callerVar", "requestHeader", ...more], "in an OAuth client");
  return parts;
}

export const clientIdAt = (node: SourceNode): Template => fixed(parseTemplate(node.text, node), "secret");

export function clientSecretAt(node: SourceNode): Template | undefined {
  if (node.value === undefined) return undefined;
  const parts = parseTemplate(node.text, node);
  const [only] = parts;
  if (
    parts.length === 1 &&
    typeof only === "object" &&
    only.kind === "secret" &&
    !only.name.startsWith("POSTERN_")
  )
    return parts;
  return node.error(
    `clientSecret must come from a secret, so that it stays out of the build. Write "{{secrets.NAME}}".`,
  );
}

/** What the served operations ask of this scheme, and no more. */
function scopesAsked(scheme: string, api: Api, tools: Tool[]): string[] {
  const served = new Set(tools.map(({ operation }) => operation));
  const asked = api.operations.flatMap(({ label, security = [] }) =>
    served.has(label) ? (security.find((each) => Object.hasOwn(each, scheme))?.[scheme] ?? []) : [],
  );
  return [...new Set(asked)];
}

function flowOf(scheme: string, written: CodeFlowSpec, node: SourceNode, api: Api, tools: Tool[]) {
  const scopes = written.scopes ?? scopesAsked(scheme, api, tools);
  if (written.signIn !== undefined) {
    for (const key of ["clientId", "clientSecret", "authorizationUrl", "tokenUrl", "parameters"] as const)
      if (written[key])
        node.at(key).error(`With signIn, ${key} is the provider's, in postern.yaml. Leave it out.`);
    return { signIn: written.signIn, scopes };
  }
  if (!written.clientId) return node.error(`"${scheme}" needs a clientId, or signIn with a provider's name.`);

  const declared = api.securitySchemes.get(scheme);
  const addressOf = (key: "authorizationUrl" | "tokenUrl"): Template | undefined => {
    if (written[key]) return fixed(addressAt(node.at(key)));
    const url = declared?.kind === "oauth" ? declared.authorizationCode?.[key] : undefined;
    if (url && isPlainAddress(url.replace(/\?.*/, ""))) return [url];
    return node.error(`"${scheme}" needs ${key}: the document gives no absolute one.`);
  };
  const [authorizationUrl, tokenUrl] = [addressOf("authorizationUrl"), addressOf("tokenUrl")];
  const client = {
    clientId: clientIdAt(node.at("clientId")),
    clientSecret: clientSecretAt(node.at("clientSecret")),
  };
  return (
    authorizationUrl &&
    tokenUrl && { ...client, authorizationUrl, tokenUrl, scopes, parameters: written.parameters }
  );
}

export function compileCodeFlows({ spec, root }: SpecContext, api: Api, tools: Tool[]): FlowEntry[] {
  return Object.entries(spec.api?.auth ?? {}).flatMap(([scheme, written]) => {
    if (typeof written === "string" || !("token" in written)) return [];
    const node = root.at("api", "auth", scheme);
    const [reference, ...more] = parseTemplate(written.token, node.at("token")).filter(
      (part) => typeof part !== "string",
    );
    if (reference?.kind !== "secret" || more.length > 0)
      return (
        node
          .at("token")
          .error(`token must name one secret, which holds each caller's token: "{{secrets.NAME}}".`) ?? []
      );
    const flow = flowOf(scheme, written, node, api, tools);
    return flow ? { secret: reference.name, flow, node } : [];
  });
}

import { objectIn } from "../../formats/json/objects.ts";
import type { SecurityScheme } from "./api.ts";
import type { Context } from "./context.ts";
import { type Fields, textIn, textsIn } from "./fields.ts";
import { BrokenReference } from "./references.ts";

export function readSecuritySchemes(context: Context, serverUrl?: string): Map<string, SecurityScheme> {
  const { root, references } = context;
  const declared = objectIn(objectIn(root.components).securitySchemes ?? root.securityDefinitions);
  const schemes = new Map<string, SecurityScheme>();
  for (const [name, scheme] of Object.entries(declared)) {
    try {
      schemes.set(name, readScheme(references.follow(scheme), serverUrl));
    } catch (error) {
      if (!(error instanceof BrokenReference)) throw error;
      schemes.set(name, { kind: "unsupported", type: "a broken $ref" });
    }
  }
  return schemes;
}

function readScheme(scheme: Fields, serverUrl: string | undefined): SecurityScheme {
  const type = textIn(scheme.type) ?? "none";
  switch (type.toLowerCase()) {
    case "apikey": {
      const name = textIn(scheme.name);
      const location = (["header", "query", "cookie"] as const).find((known) => known === scheme.in);
      return name && location ? { kind: "apiKey", in: location, name } : { kind: "unsupported", type };
    }
    case "basic":
      return { kind: "http", scheme: "basic" };
    case "http":
      return { kind: "http", scheme: textIn(scheme.scheme)?.toLowerCase() ?? "bearer" };
    case "oauth2":
    case "openidconnect": {
      const base = serverUrl && URL.canParse(serverUrl) ? `${serverUrl}/` : undefined;
      const urlIn = (field: unknown) => {
        const written = textIn(field);
        return written ? (URL.parse(written, base)?.href ?? written) : undefined;
      };
      const flowNamed = (name: string, inSwagger: string) =>
        scheme.flow === inSwagger ? scheme : objectIn(objectIn(scheme.flows)[name]);
      const tokenUrl = urlIn(flowNamed("clientCredentials", "application").tokenUrl);
      const code = flowNamed("authorizationCode", "accessCode");
      const authorizationCode = {
        authorizationUrl: urlIn(code.authorizationUrl),
        tokenUrl: urlIn(code.tokenUrl),
      };
      return {
        kind: "oauth",
        ...(tokenUrl && { tokenUrl }),
        ...(authorizationCode.authorizationUrl && { authorizationCode }),
      };
    }
    default:
      return { kind: "unsupported", type };
  }
}

export function readSecurityRequirements(security: unknown): Record<string, string[]>[] | undefined {
  if (!Array.isArray(security)) return undefined;
  return security.map((requirement) =>
    Object.fromEntries(
      Object.entries(objectIn(requirement)).map(([name, scopes]) => [name, textsIn(scopes)]),
    ),
  );
}

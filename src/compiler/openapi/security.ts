import type { SecurityScheme } from "./api.ts";
import type { Context } from "./context.ts";
import { type Fields, objectIn, textIn, textsIn } from "./fields.ts";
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
      const flow =
        scheme.flow === "application" ? scheme : objectIn(objectIn(scheme.flows).clientCredentials);
      const written = textIn(flow.tokenUrl);
      if (!written) return { kind: "oauth" };
      const base = serverUrl && URL.canParse(serverUrl) ? `${serverUrl}/` : undefined;
      return { kind: "oauth", tokenUrl: URL.parse(written, base)?.href ?? written };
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

import type { ServerInfo } from "../../catalog/server.ts";
import type { ServerCatalog } from "./catalog.ts";

/** What a client connects to. It offers tools; each tool's own server gives its secrets, hosts and limits. */
export interface Endpoint {
  info: Pick<
    ServerInfo,
    "name" | "title" | "version" | "description" | "instructions" | "subject" | "listing" | "scripts"
  >;
  servers: ServerCatalog[];
  /** Whose tool a name means here, and what that server calls it. */
  locate(name: string): { server: ServerCatalog; name: string } | undefined;
}

/** `/<server>/mcp`, which offers one server's tools under their own names. */
export const endpointOf = (server: ServerCatalog): Endpoint => ({
  info: server.info,
  servers: [server],
  locate: (name) => ({ server, name }),
});

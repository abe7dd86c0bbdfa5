import type { ServerInfo } from "../../catalog/server.ts";
import type { Caller } from "./caller.ts";
import type { ServerCatalog } from "./catalog.ts";

/** What a client connects to. It offers tools; each tool's own server gives its secrets, hosts and limits. */
export interface Endpoint {
  info: Pick<
    ServerInfo,
    "name" | "title" | "version" | "description" | "instructions" | "subject" | "listing" | "scripts"
  >;
  /** Holds the endpoint's listing, and stands as the server of its two script tools. */
  own: ServerCatalog;
  servers: ServerCatalog[];
  /** What stands before the names of a server's tools here. */
  prefixOf(server: ServerCatalog): string;
  /** Whose tool a name means here, and what that server calls it. */
  locate(name: string): { server: ServerCatalog; name: string } | undefined;
  /** Whose rules hold at one of its servers. */
  callerAt(server: ServerCatalog, caller: Caller): Caller;
}

/** `/<server>/mcp`, which offers one server's tools under their own names. */
export const endpointOf = (server: ServerCatalog): Endpoint => ({
  info: server.info,
  own: server,
  servers: [server],
  prefixOf: () => "",
  locate: (name) => ({ server, name }),
  callerAt: (_server, caller) => caller,
});

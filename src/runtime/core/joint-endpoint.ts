import { ALL_SERVERS, type ServerInfo } from "../../catalog/server.ts";
import { SIGNATURE_NOTATION } from "../../discovery/signature/notation.ts";
import { cutAtWord } from "../../formats/text/cut.ts";
import { coversServer } from "../../policy/rules.ts";
import type { Caller } from "./caller.ts";
import { type Catalog, ServerCatalog } from "./catalog.ts";
import type { Endpoint } from "./endpoint.ts";

const MAX_SUBJECT_CHARS = 120;
/** Shared among the servers. Claude Code cuts instructions at 2 KB. */
const MAX_OVERVIEW_CHARS = 1400;

const INFO: ServerInfo = {
  name: ALL_SERVERS,
  version: "1.0.0",
  listing: "search",
  toolCount: 0,
  secrets: {},
  variables: [],
};
const WITHOUT_TOOLS = new ServerCatalog({ ...INFO, shardCounts: {} }, { load: async () => "" });

/** `/mcp`, which offers every server that this caller may use, through search. A tool is `<server>/<tool>`. */
export function jointEndpoint(catalog: Catalog, { rules }: Caller): Endpoint {
  const mayUse = ({ info }: ServerCatalog) => info.public || coversServer(rules, info.name);
  const servers = [...catalog.servers.values()].filter(mayUse);
  const names = servers.map(({ info }) => info.name);
  return {
    info: {
      ...INFO,
      title: "Postern",
      subject: cutAtWord(names.join(", "), MAX_SUBJECT_CHARS) || undefined,
      instructions: instructionsFor(servers),
      scripts: servers.some(({ info }) => info.scripts),
    },
    own: WITHOUT_TOOLS,
    servers,
    prefixOf: ({ info }) => `${info.name}/`,
    locate(name) {
      const slash = name.indexOf("/");
      const server = slash > 0 ? catalog.servers.get(name.slice(0, slash)) : undefined;
      return server && mayUse(server) ? { server, name: name.slice(slash + 1) } : undefined;
    },
    callerAt: ({ info }, caller) => (coversServer(caller.rules, info.name) ? caller : asStranger(caller)),
  };
}

/** A caller's variables and secrets were meant for the servers that its rules name. Its limits still count. */
const asStranger = ({ id, rules }: Caller): Caller => ({
  id,
  name: "anonymous",
  rules: { servers: [], rateLimit: rules.rateLimit, readOnly: rules.readOnly, approver: rules.approver },
  role: "guest",
});

function instructionsFor(servers: ServerCatalog[]): string {
  const room = Math.floor(MAX_OVERVIEW_CHARS / servers.length);
  const lines = servers.map(({ info: { name, title, description, instructions } }) => {
    const about = instructions?.replace(SIGNATURE_NOTATION, "").trim() ?? description ?? title;
    return about && room > 2 * name.length ? cutAtWord(`${name}: ${about}`, room) : name;
  });
  const opening =
    "A tool is named <server>/<tool>. Name a server in a search to prefer its tools. The servers:";
  return [opening, ...lines, SIGNATURE_NOTATION].join("\n");
}

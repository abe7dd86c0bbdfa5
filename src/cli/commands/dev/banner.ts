import { claudeCodeName, shellWord } from "../../../clients/setup.ts";
import { OWNER_KEY_SECRET } from "../../../catalog/settings.ts";
import type { ListedServer } from "../../../compiler/tables/listing-mode.ts";
import { summaryOf } from "../../project/compile.ts";
import { paint, plain } from "../../terminal/output.ts";

/** The running dev server. A rebuild updates it in place. */
export interface DevServer {
  url: string;
  key: string;
  servers: ListedServer[];
}

export function serverTable({ url, servers }: DevServer): string {
  const width = Math.max(...servers.map(({ info }) => info.name.length));
  const line = (server: ListedServer) =>
    `  ${url}/${`${server.info.name}/mcp`.padEnd(width + "/mcp".length)}  ${paint("dim", summaryOf(server))}`;
  return servers.map(line).join("\n");
}

/** A key from the environment may be a real one, and this output may end up in a log. */
export function banner(serving: DevServer, showKey: boolean): string {
  const { url, key, servers } = serving;
  const name = servers[0]?.info.name ?? "";
  const endpoint = `${url}/${name}/mcp`;
  const header = showKey
    ? shellWord(`Authorization: Bearer ${plain(key)}`)
    : `"Authorization: Bearer $${OWNER_KEY_SECRET}"`;
  return `
${paint("bold", "Postern is serving")}
${serverTable(serving)}

Key: ${showKey ? plain(key) : `${OWNER_KEY_SECRET}, from the environment`}
Console: ${url}/

List the tools of ${name}:
  curl -s ${endpoint} -H ${header} -H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream' -d '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'

Add it to Claude Code:
  claude mcp add --transport http ${claudeCodeName(name)} ${endpoint} --header ${header}
`;
}

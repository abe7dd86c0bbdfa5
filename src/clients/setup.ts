import { isLoopback } from "../formats/http/hosts.ts";

export interface Connection {
  name: string;
  /** The server's Streamable HTTP endpoint. */
  url: string;
  public?: boolean;
  /** Whether a client that cannot send a header may sign in. */
  oauth?: boolean;
  /** Without it, the text holds `KEY_PLACEHOLDER`. */
  key?: string;
}

export interface ClientSetup {
  id: "claude-code" | "claude-desktop" | "claude-ai" | "chatgpt" | "cursor" | "vscode";
  client: string;
  /** Where `text` goes, or why there is none. */
  steps: string;
  /** What to copy. Absent where this client cannot reach the server. */
  text?: string;
}

type Advice = Pick<ClientSetup, "steps" | "text">;

export const KEY_PLACEHOLDER = "YOUR_KEY";

/** One word of a POSIX shell. Double quotes, where they are enough, also work in Windows' shells. */
export function shellWord(text: string): string {
  if (/^[\w@%+:,./-]+$/.test(text)) return text;
  return /^[\w@+=:,./ -]*$/.test(text) ? `"${text}"` : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** These are in the home folder, because a project's file would carry the key into version control. */
export const CURSOR_FILE = "~/.cursor/mcp.json";
export const VS_CODE_FILE = "~/.copilot/mcp-config.json";

export const serversFile = (name: string, entry: object): string =>
  JSON.stringify({ mcpServers: { [name]: entry } }, null, 2);

/** Claude Code takes only these characters in a name. */
export const claudeCodeName = (name: string): string => name.replace(/[^\w-]/g, "-").replace(/^-/, "_");

const bearer = (key = KEY_PLACEHOLDER): string => `Bearer ${key}`;

const keyAdvice = (server: Connection): string =>
  server.public || server.key !== undefined ? "" : `, with your key in place of ${KEY_PLACEHOLDER}`;

function claudeCode(server: Connection): Advice {
  // `--header` swallows every word after it.
  const header = server.public ? [] : ["--header", `Authorization: ${bearer(server.key)}`];
  const words = [
    "claude",
    "mcp",
    "add",
    "--transport",
    "http",
    claudeCodeName(server.name),
    server.url,
    ...header,
  ];
  return { steps: `Run this in a terminal${keyAdvice(server)}.`, text: words.map(shellWord).join(" ") };
}

/** These connect from their maker's cloud, and cannot be relied on to send a header. */
function hosted(server: Connection, steps: string, signIn: string): Advice {
  const { protocol, hostname } = new URL(server.url);
  if (protocol !== "https:" || isLoopback(hostname)) {
    return { steps: "It connects from the cloud, so it needs a public https URL. Deploy first." };
  }
  if (!server.public && !server.oauth) {
    return { steps: "It signs in with OAuth, which is turned off on this deployment." };
  }
  return { steps: `${steps} ${server.public ? "It needs no authentication." : signIn}`, text: server.url };
}

function inFile(server: Connection, file: string, type?: "http"): Advice {
  const headers = server.public ? undefined : { Authorization: bearer(server.key) };
  return {
    steps: `Add this to ${file}${keyAdvice(server)}.`,
    text: serversFile(server.name, { type, url: server.url, headers }),
  };
}

/** How to connect each client to one server. */
export const clientSetups = (server: Connection): ClientSetup[] => [
  { id: "claude-code", client: "Claude Code", ...claudeCode(server) },
  {
    id: "claude-ai",
    client: "claude.ai",
    ...hosted(
      server,
      "Under Customize > Connectors, choose Add custom connector and paste this URL.",
      "Connect, and give your key on the page that opens.",
    ),
  },
  {
    id: "chatgpt",
    client: "ChatGPT",
    ...hosted(
      server,
      "Turn on Developer mode under Settings > Security and login. At chatgpt.com/plugins, choose the plus button and paste this URL.",
      "Choose OAuth, and give your key on the page that opens.",
    ),
  },
  { id: "cursor", client: "Cursor", ...inFile(server, CURSOR_FILE) },
  { id: "vscode", client: "VS Code", ...inFile(server, VS_CODE_FILE, "http") },
];

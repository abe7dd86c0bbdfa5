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
  id: "claude-code" | "claude-ai" | "chatgpt" | "cursor" | "vscode";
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

const json = (value: unknown): string => JSON.stringify(value, null, 2);
const bearer = (key = KEY_PLACEHOLDER): string => `Bearer ${key}`;

const keyAdvice = (server: Connection): string =>
  server.public || server.key !== undefined ? "" : `, with your key in place of ${KEY_PLACEHOLDER}`;

function claudeCode(server: Connection): Advice {
  // It takes only these characters in a name, and `--header` swallows every word after it.
  const name = server.name.replace(/[^\w-]/g, "-").replace(/^-/, "_");
  const header = server.public ? [] : ["--header", `Authorization: ${bearer(server.key)}`];
  const words = ["claude", "mcp", "add", "--transport", "http", name, server.url, ...header];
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

/** The file in the home folder, because a project's would carry the key into version control. */
function cursor(server: Connection): Advice {
  const headers = server.public ? undefined : { Authorization: bearer(server.key) };
  return {
    steps: `Add this to ~/.cursor/mcp.json${keyAdvice(server)}.`,
    text: json({ mcpServers: { [server.name]: { url: server.url, headers } } }),
  };
}

/** This file is often committed, so it never holds the key. */
function vsCode({ name, url, public: isPublic }: Connection): Advice {
  const steps = "Add this to .vscode/mcp.json.";
  if (isPublic) return { steps, text: json({ servers: { [name]: { type: "http", url } } }) };
  const id = `${name}-key`;
  return {
    steps: `${steps} VS Code asks for your key when it first connects.`,
    text: json({
      servers: { [name]: { type: "http", url, headers: { Authorization: bearer(`\${input:${id}}`) } } },
      inputs: [{ id, type: "promptString", description: `Postern key for ${name}`, password: true }],
    }),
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
      "Turn on developer mode in Settings, create an app for a custom MCP server and paste this URL.",
      "Choose OAuth, and give your key on the page that opens.",
    ),
  },
  { id: "cursor", client: "Cursor", ...cursor(server) },
  { id: "vscode", client: "VS Code", ...vsCode(server) },
];

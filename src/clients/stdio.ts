import {
  claudeCodeName,
  type ClientSetup,
  CURSOR_FILE,
  serversFile,
  shellWord,
  VS_CODE_FILE,
} from "./setup.ts";

/** How a client starts a server on its own machine. It has another PATH and folder, so every path is absolute. */
interface LocalCommand {
  command: string;
  args: string[];
}

/** How to have each desktop client run `postern stdio`. None of it holds a key. */
export function stdioSetups(name: string, local: LocalCommand): ClientSetup[] {
  const words = [
    "claude",
    "mcp",
    "add",
    "--transport",
    "stdio",
    claudeCodeName(name),
    "--",
    local.command,
    ...local.args,
  ];
  const typed = serversFile(name, { type: "stdio", ...local });
  return [
    {
      id: "claude-desktop",
      client: "Claude Desktop",
      steps:
        "Under Settings > Developer, choose Edit Config and add this to claude_desktop_config.json. Then quit the app and start it again.",
      text: serversFile(name, local),
    },
    {
      id: "claude-code",
      client: "Claude Code",
      steps: "Run this in a terminal.",
      text: words.map(shellWord).join(" "),
    },
    { id: "cursor", client: "Cursor", steps: `Add this to ${CURSOR_FILE}.`, text: typed },
    { id: "vscode", client: "VS Code", steps: `Add this to ${VS_CODE_FILE}.`, text: typed },
  ];
}

import { clearLine, cursorTo } from "node:readline";
import { createInterface } from "node:readline/promises";
import { didYouMean } from "../../../formats/text/nearest.ts";
import { type ListedServer, toolList } from "../../../compiler/tables/listing-mode.ts";
import { callTool, parseArguments, printResult } from "../../client/mcp.ts";
import { toolTable } from "../../project/tool-table.ts";
import { CliError, reportError } from "../../terminal/error.ts";
import { paint } from "../../terminal/output.ts";
import type { DevServer } from "./banner.ts";

const HELP = `Type "tools [server]", "call [server] <tool> [json]" or "quit". Tab completes.`;

const toolNames = (server: ListedServer): string[] => [
  ...new Set([...server.tools.map(({ tool }) => tool), ...toolList(server)].map(({ name }) => name)),
];

/** The command line of `postern dev`, on a terminal. */
export class Prompt {
  readonly #serving: DevServer;
  readonly #lines = createInterface({
    input: process.stdin,
    output: process.stdout,
    completer: (line: string) => this.#complete(line),
  });
  #isBusy = false;

  constructor(serving: DevServer) {
    this.#serving = serving;
    this.#lines.setPrompt("postern> ");
    console.log(paint("dim", HELP));
    void this.#listen();
  }

  /** Makes room for other output. `show` brings back what was being typed. */
  hide(): void {
    if (this.#isBusy) return;
    cursorTo(process.stdout, 0);
    clearLine(process.stdout, 0);
  }

  show(): void {
    if (!this.#isBusy) this.#lines.prompt(true);
  }

  async #listen(): Promise<never> {
    this.#lines.on("close", () => process.exit(0));
    this.show();
    for await (const line of this.#lines) {
      this.#isBusy = true;
      await this.#run(line).catch(reportError);
      this.#isBusy = false;
      this.show();
    }
    process.exit(0);
  }

  async #run(line: string): Promise<void> {
    const [, words = "", json] = /^([^{']*)'?(.*?)'?\s*$/s.exec(line) ?? [];
    const [command, ...names] = words.trim().split(/\s+/);
    if (command === "quit" || command === "exit") this.#lines.close();
    else if (command === "tools") {
      for (const server of this.#servers(names[0]))
        console.log(`${paint("bold", server.info.name)}\n${toolTable(server, "  ")}`);
    } else if (command === "call" && [1, 2].includes(names.length))
      await this.#call(names.at(-2), names.at(-1) ?? "", json || undefined);
    else if (command) console.log(HELP);
  }

  #servers(name: string | undefined): ListedServer[] {
    const { servers } = this.#serving;
    const named = servers.filter(({ info }) => name === undefined || info.name === name);
    if (named.length > 0) return named;
    throw new CliError(
      `There is no server "${name}". The servers are: ${servers.map(({ info }) => info.name).join(", ")}.`,
    );
  }

  async #call(serverName: string | undefined, tool: string, json: string | undefined): Promise<void> {
    const candidates = this.#servers(serverName);
    const [server, other] = candidates.filter((each) => toolNames(each).includes(tool));
    if (!server)
      throw new CliError(`There is no tool "${tool}".${didYouMean(tool, candidates.flatMap(toolNames))}`);
    if (other)
      throw new CliError(`Several servers have this tool. Name one: call ${server.info.name} ${tool}`);

    const { url, key } = this.#serving;
    const ask = async (question: string) => {
      console.log(question);
      return /^y(es)?$/i.test((await this.#lines.question("Go ahead? (y/N) ")).trim());
    };
    printResult(
      await callTool({ url: `${url}/${server.info.name}/mcp`, key, ask }, tool, parseArguments(json)),
    );
  }

  #complete(line: string): [string[], string] {
    const words = line.trimStart().split(/\s+/);
    const typed = words.at(-1) ?? "";
    const { servers } = this.#serving;
    const names = [
      ...servers.map(({ info }) => info.name),
      ...(words[0] === "call" ? servers.flatMap(toolNames) : []),
    ];
    return [
      (words.length === 1 ? ["tools", "call", "quit"] : names).filter((name) => name.startsWith(typed)),
      typed,
    ];
  }
}

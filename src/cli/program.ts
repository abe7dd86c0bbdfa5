import { Command, Option } from "commander";
import { envFileOption, headerOption, jsonOption, parseFolder, portOption } from "./options.ts";
import { VERSION } from "./version.ts";

/** Every command's arguments and help. Its code is imported only when it runs, so that help is quick. */

const USAGE_ERROR = 2;

export const program = new Command("postern")
  .description("Turns REST APIs into remote MCP servers on one Cloudflare Worker.")
  .version(VERSION)
  .option("--project <dir>", "the folder that holds specs/", parseFolder, ".")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help to see the options and examples.")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_ERROR));

const examples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  postern ${line}`).join("\n")}`;

/** Calls the command's function with its arguments, then its options and the global ones together. */
const run = (load: () => Promise<(...args: never[]) => unknown>) =>
  async function (this: Command): Promise<void> {
    await (
      await load()
    )(...([...this.processedArgs, this.optsWithGlobals()] as never[]));
  };

program
  .command("dev")
  .description("serve on 127.0.0.1, and rebuild on every change")
  .argument("[file]", "serve only this spec file or OpenAPI document")
  .addOption(portOption())
  .addOption(envFileOption())
  .addHelpText("after", examples("dev", "dev specs/shop.yaml --port 9000 --env-file .env"))
  .action(run(async () => (await import("./commands/dev.ts")).dev));

program
  .command("check")
  .description("build without serving; show problems and token costs")
  .addOption(envFileOption())
  .addOption(jsonOption())
  .addHelpText("after", examples("check", "check --json"))
  .action(run(async () => (await import("./commands/check.ts")).check));

program
  .command("tools")
  .description("list a server's tools")
  .argument("<server>")
  .addOption(jsonOption())
  .addHelpText("after", examples("tools shop", "tools shop --json"))
  .action(run(async () => (await import("./commands/tools.ts")).tools));

program
  .command("call")
  .description("call one tool through the built Worker")
  .argument("<server>")
  .argument("<tool>")
  .argument("[json]", "the arguments; - reads them from standard input")
  .addOption(
    new Option("--dry-run", "show the upstream request with secrets masked, and send nothing").conflicts(
      "url",
    ),
  )
  .addOption(new Option("--as <name>", "call with the rules of this key in postern.yaml").conflicts("url"))
  .option("--url <deployment>", "call a running Worker, with the key in POSTERN_KEY")
  .addOption(headerOption(`send "Name: value" with the MCP request`))
  .addOption(envFileOption())
  .addOption(jsonOption())
  .addHelpText(
    "after",
    examples(
      `call shop get_product '{"id": "p1"}'`,
      `call shop cancel_order '{"id": "o1"}' --dry-run`,
      "call shop search_products --url https://mcp.example.com",
    ),
  )
  .action(run(async () => (await import("./commands/call.ts")).call));

program
  .command("build")
  .description("write the Worker to .postern/worker/, as wrangler deploy does")
  .addHelpText("after", examples("build"))
  .action(run(async () => (await import("./commands/build.ts")).build));

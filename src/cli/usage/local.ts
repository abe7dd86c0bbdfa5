import { type Command, Option } from "commander";
import { examples, run } from "./define.ts";
import { envFileOption, envOption, headerOption, jsonOption, portOption } from "./options.ts";

/** The commands that build a project's servers and run them on this machine. */
export function defineLocalCommands(program: Command): void {
  program
    .command("dev")
    .description("serve on 127.0.0.1, and rebuild on every change")
    .argument("[file]", "serve only this spec file or OpenAPI document")
    .addOption(portOption())
    .addOption(envOption())
    .addOption(envFileOption())
    .addHelpText("after", examples("dev", "dev specs/shop.yaml --port 9000 --env-file .env"))
    .action(run(async () => (await import("../commands/dev/dev.ts")).dev));

  program
    .command("stdio")
    .description("serve one server to a desktop client, on standard input and output")
    .argument("<server>")
    .option("--as <name>", "under the rules of this key in postern.yaml")
    .addOption(headerOption(`send "Name: value" with each MCP request`))
    .addOption(portOption(0))
    .addOption(envOption())
    .addOption(envFileOption())
    .addHelpText("after", examples("stdio shop --project /srv/my-mcp", "connect shop --stdio"))
    .action(run(async () => (await import("../commands/stdio/stdio.ts")).stdio));

  program
    .command("check")
    .description("build without serving; show problems and token costs")
    .addOption(envOption())
    .addOption(envFileOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("check", "check --json"))
    .action(run(async () => (await import("../commands/check.ts")).check));

  program
    .command("tools")
    .description("list a server's tools")
    .argument("<server>")
    .addOption(jsonOption())
    .addHelpText("after", examples("tools shop", "tools shop --json"))
    .action(run(async () => (await import("../commands/tools.ts")).tools));

  program
    .command("call")
    .description("call one tool through the built Worker")
    .argument("<server>")
    .argument("<tool>")
    .argument("[json]", "the arguments; - reads them from standard input")
    .option("--script <file>", "the code for run_read_script or run_write_script; - is standard input")
    .addOption(
      new Option("--dry-run", "show the upstream request with secrets masked, and send nothing").conflicts(
        "url",
      ),
    )
    .addOption(new Option("--as <name>", "call with the rules of this key in postern.yaml").conflicts("url"))
    .option("--url <deployment>", "call a running Worker, with the key in POSTERN_KEY")
    .addOption(headerOption(`send "Name: value" with the MCP request`))
    .addOption(envOption())
    .addOption(envFileOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        `call shop get_product '{"productId": "p-101"}'`,
        `call shop cancel_order '{"orderId": "o-1001"}' --dry-run`,
        "call petstore run_read_script --script count.js",
        "call shop search_products --url https://mcp.example.com",
      ),
    )
    .action(run(async () => (await import("../commands/call/call.ts")).call));

  program
    .command("test")
    .description("run the tests in tests/ through the built Worker, with no network")
    .argument("[files...]", "only these files or folders; with --record, a server, a tool and its arguments")
    .option("--record", "make one real call, and write a test that repeats it")
    .option("--as <name>", "with --record: call with the rules of this key in postern.yaml")
    .addOption(headerOption(`with --record: send "Name: value" with the MCP request`))
    .option("-y, --yes", "with --record: make a write without asking")
    .addOption(envOption())
    .addOption(envFileOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        "test",
        "test tests/shop.yaml --json",
        `test --record shop get_product '{"productId": "p-101"}'`,
      ),
    )
    .action(run(async () => (await import("../commands/test/test.ts")).test));
}

import { type Command, Option } from "commander";
import { examples, run } from "./define.ts";
import { envFileOption, envOption, jsonOption, parseCount, parseSince } from "./options.ts";

/** The commands that ship a Worker, connect to it and look into it. */
export function defineDeploymentCommands(program: Command): void {
  program
    .command("activity")
    .description("show the calls made through postern dev or a deployment, newest first")
    .option("--url <deployment>", "read a running Worker, with the owner key in POSTERN_KEY")
    .option("--caller <name>", "only this caller's")
    .option("--server <name>", "only this server's")
    .option("--tool <name>", "only this tool's")
    .option("--outcome <outcome>", "only those that ended so, such as ok or timeout; failed is any failure")
    .option("--since <time>", "only since then: 30m, 24h, 7d, a date or a time", parseSince)
    .option("--limit <n>", "at most this many (default: 50, or all as JSON or CSV)", parseCount)
    .option("-f, --follow", "keep printing calls as they end")
    .addOption(new Option("--csv", "print CSV").conflicts("json"))
    .addOption(envOption())
    .addOption(envFileOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        "activity --outcome failed --since 1h",
        "activity --follow --url https://mcp.example.com",
        "activity --tool cancel_order --csv",
      ),
    )
    .action(run(async () => (await import("../commands/activity/activity.ts")).activity));

  program
    .command("connect")
    .description("print the set-up for each MCP client")
    .argument("<server>")
    .option("--url <deployment>", "where the Worker is (default: where postern dev serves)")
    .addOption(new Option("--stdio", "have the client run the server on this machine").conflicts("url"))
    .option("--as <name>", "with --stdio: under the rules of this key in postern.yaml")
    .addOption(envOption())
    .addOption(envFileOption())
    .addOption(
      new Option("--client <name>", "only this one").choices([
        "claude-code",
        "claude-desktop",
        "claude-ai",
        "chatgpt",
        "cursor",
        "vscode",
      ]),
    )
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("connect shop --url https://mcp.example.com", "connect shop --stdio --client cursor"),
    )
    .action(run(async () => (await import("../commands/connect.ts")).connect));

  program
    .command("doctor")
    .description("check a deployment from outside")
    .requiredOption("--url <deployment>", "where the Worker is; its owner key comes from POSTERN_KEY")
    .addOption(envOption())
    .addOption(envFileOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("doctor --url https://mcp.example.com"))
    .action(run(async () => (await import("../commands/doctor/doctor.ts")).doctor));

  program
    .command("build")
    .description("write the Worker to .postern/worker/, as wrangler deploy does")
    .addHelpText("after", examples("build"))
    .action(run(async () => (await import("../commands/build.ts")).build));
}

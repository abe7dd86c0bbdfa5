import { Command, Option } from "commander";
import {
  envFileOption,
  envOption,
  headerOption,
  jsonOption,
  parseCount,
  parseFolder,
  parseList,
  parsePair,
  parseServerName,
  parseSince,
  portOption,
  yesOption,
} from "./options.ts";
import { VERSION } from "./package/version.ts";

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

program.addHelpText(
  "after",
  examples("init", "add https://api.example.com/openapi.json", "dev", "call --help"),
);

/** Calls the command's function with its arguments, then its options and the global ones together. */
const run = (load: () => Promise<(...args: never[]) => unknown>) =>
  async function (this: Command): Promise<void> {
    await (
      await load()
    )(...([...this.processedArgs, this.optsWithGlobals()] as never[]));
  };

program
  .command("init")
  .description("make this folder a project that wrangler deploy ships, or add what it lacks")
  .option("--name <name>", "the Worker's name (default: the folder's)")
  .option("--env <name>", "also add an environment, such as staging, to the Wrangler config")
  .addOption(yesOption())
  .addHelpText("after", examples("init --yes", "init --env staging"))
  .action(run(async () => (await import("./commands/init.ts")).init));

program
  .command("add")
  .description("store an OpenAPI document, and write a spec that serves its reads")
  .argument("<source>", "the document's URL or file, or the URL of its Swagger UI or Redoc page")
  .option("--name <name>", "the server's name (default: from the document's title)", parseServerName)
  .option("--base-url <url>", "where the API is, in place of the document's servers")
  .option("--tags <list>", "only the reads of these tags", parseList)
  .option("--operations <list>", "these operations, writes included", parseList)
  .option("--writes", "expose writes too")
  .option("--auth <list>", "security schemes to use; or bearer, basic or none", parseList)
  .option("--try", "make one read afterwards, and exit 1 if it fails")
  .option("--list", "show the tags and operations with their token cost, and write nothing")
  .addOption(headerOption(`send "Name: value" when fetching the document`))
  .addOption(yesOption())
  .addOption(jsonOption())
  .addHelpText(
    "after",
    examples(
      "add https://api.example.com/openapi.json",
      "add ./crm.yaml --base-url https://crm.example.com/v2 --tags contacts --writes",
    ),
  )
  .action(run(async () => (await import("./commands/add/add.ts")).add));

program
  .command("update")
  .description("fetch documents again, and show which tools would appear, vanish or change")
  .argument("[server]", "only this one")
  .option("--source <source>", "fetch from this URL or file, in place of api.source")
  .addOption(headerOption(`send "Name: value" when fetching the document`))
  .option("-y, --yes", "write without asking; in a pipe, nothing is written without it")
  .addOption(new Option("--check", "write nothing, and exit 1 if a tool would change").conflicts("yes"))
  .addOption(envOption())
  .addOption(envFileOption())
  .addOption(jsonOption())
  .addHelpText("after", examples("update", "update shop --yes"))
  .action(run(async () => (await import("./commands/update/update.ts")).update));

program
  .command("dev")
  .description("serve on 127.0.0.1, and rebuild on every change")
  .argument("[file]", "serve only this spec file or OpenAPI document")
  .addOption(portOption())
  .addOption(envOption())
  .addOption(envFileOption())
  .addHelpText("after", examples("dev", "dev specs/shop.yaml --port 9000 --env-file .env"))
  .action(run(async () => (await import("./commands/dev/dev.ts")).dev));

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
  .action(run(async () => (await import("./commands/stdio/stdio.ts")).stdio));

program
  .command("check")
  .description("build without serving; show problems and token costs")
  .addOption(envOption())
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
  .action(run(async () => (await import("./commands/call/call.ts")).call));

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
  .action(run(async () => (await import("./commands/activity/activity.ts")).activity));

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
  .action(run(async () => (await import("./commands/test/test.ts")).test));

const approvals = program
  .command("approvals")
  .description("list, approve and decline calls that wait for a person");
const approvalsModule = () => import("./commands/approvals/approvals.ts");
const approvalsCommand = (usage: string, description: string) =>
  approvals
    .command(usage, { isDefault: usage === "list" })
    .description(description)
    .option("--url <deployment>", "ask a running Worker, with an approver's key in POSTERN_KEY")
    .addOption(envOption())
    .addOption(envFileOption())
    .addOption(jsonOption());

approvalsCommand("list", "what waits, what was decided and how each call ended")
  .option("--waiting", "only what waits")
  .action(run(async () => (await approvalsModule()).list));
approvalsCommand("show <id>", "one call in full, by its id or link").action(
  run(async () => (await approvalsModule()).show),
);
approvalsCommand("approve <id>", "let the call be made; on a terminal it is shown first")
  .addOption(yesOption())
  .action(run(async () => (await approvalsModule()).approve));
approvalsCommand("decline <id>", "refuse the call").action(
  run(async () => (await approvalsModule()).decline),
);

const keys = program.command("keys").description("create, list and revoke callers' keys");

keys
  .command("create")
  .description("print a new key once, and record its hash in postern.yaml")
  .argument("<name>")
  .requiredOption("--servers <list>", `the servers that it may use, or "*"`, parseList)
  .option("--tools <list>", "only these tools; * is any text", parseList)
  .option("--deny-tools <list>", "never these tools", parseList)
  .option("--read-only", "only tools that read")
  .option("--expires <date>", "a date, such as 2030-06-30, or a time with its zone")
  .option("--environments <list>", "only where POSTERN_ENVIRONMENT is one of these", parseList)
  .option("--per-minute <n>", "calls in any 60 seconds", parseCount)
  .option("--per-day <n>", "calls in any 24 hours", parseCount)
  .option("--concurrency <n>", "calls at once", parseCount)
  .option("--var <name=value>", "read by templates as {{caller.vars.name}}", parsePair)
  .option("--secret <NAME=OTHER>", "read the spec's secret NAME from the secret OTHER", parsePair)
  .option("--approver", "approves calls, and makes none")
  .addOption(jsonOption())
  .addHelpText(
    "after",
    examples(
      "keys create support-bot --servers shop --read-only --per-day 5000",
      "keys create finance --servers shop --approver",
    ),
  )
  .action(run(async () => (await import("./commands/keys/create.ts")).createKey));

keys
  .command("list")
  .description("list the keys and their rules")
  .addOption(jsonOption())
  .addHelpText("after", examples("keys list --json"))
  .action(run(async () => (await import("./commands/keys/list.ts")).listKeys));

keys
  .command("revoke")
  .description("remove a key from postern.yaml and, with --url, end it at once")
  .argument("<name>", "the key's name or its SHA-256")
  .option("--url <deployment>", "revoke it there too, with the owner key in POSTERN_KEY")
  .addOption(envOption())
  .addOption(envFileOption())
  .addOption(jsonOption())
  .addHelpText("after", examples("keys revoke support-bot --url https://mcp.example.com"))
  .action(run(async () => (await import("./commands/keys/revoke.ts")).revokeKey));

const people = program.command("people").description("see who has signed in or connected, and revoke them");

for (const [usage, action, description] of [
  ["list", "listPeople", "list who has signed in or stored a credential"],
  ["revoke <name>", "revokePerson", "refuse a person, and delete what they stored"],
  ["restore <name>", "restorePerson", "let a revoked person sign in again"],
  ["clear <name>", "clearPerson", "sign someone out, and delete what they stored"],
  ["reencrypt", "reencrypt", "move all that is stored to a new storage key"],
] as const)
  people
    .command(usage)
    .description(description)
    .requiredOption("--url <deployment>", "where the Worker is, with its owner key in POSTERN_KEY")
    .addOption(envOption())
    .addOption(envFileOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(`people ${usage.replace("<name>", "google:ada@example.com")} --url https://mcp.example.com`),
    )
    .action(run(async () => (await import("./commands/people.ts"))[action]));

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
  .action(run(async () => (await import("./commands/connect.ts")).connect));

program
  .command("doctor")
  .description("check a deployment from outside")
  .requiredOption("--url <deployment>", "where the Worker is; its owner key comes from POSTERN_KEY")
  .addOption(envOption())
  .addOption(envFileOption())
  .addOption(jsonOption())
  .addHelpText("after", examples("doctor --url https://mcp.example.com"))
  .action(run(async () => (await import("./commands/doctor/doctor.ts")).doctor));

program
  .command("build")
  .description("write the Worker to .postern/worker/, as wrangler deploy does")
  .addHelpText("after", examples("build"))
  .action(run(async () => (await import("./commands/build.ts")).build));

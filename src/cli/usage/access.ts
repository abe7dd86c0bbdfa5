import type { Command } from "commander";
import { examples, run } from "./define.ts";
import {
  envFileOption,
  envOption,
  jsonOption,
  parseCount,
  parseList,
  parsePair,
  yesOption,
} from "./options.ts";

/** The commands that decide who may call, and which calls are made. */
export function defineAccessCommands(program: Command): void {
  const approvals = program
    .command("approvals")
    .description("list and decide the calls that wait for a person");
  const approvalsModule = () => import("../commands/approvals/approvals.ts");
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
  approvalsCommand("withdraw <id>", "take back an approval that has not been used").action(
    run(async () => (await approvalsModule()).withdraw),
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
    .option("--tokens-per-minute <n>", "tokens of results in any 60 seconds", parseCount)
    .option("--tokens-per-day <n>", "tokens of results in any 24 hours", parseCount)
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
    .action(run(async () => (await import("../commands/keys/create.ts")).createKey));

  keys
    .command("list")
    .description("list the keys and their rules")
    .addOption(jsonOption())
    .addHelpText("after", examples("keys list --json"))
    .action(run(async () => (await import("../commands/keys/list.ts")).listKeys));

  keys
    .command("revoke")
    .description("remove a key from postern.yaml and, with --url, end it at once")
    .argument("<name>", "the key's name or its SHA-256")
    .option("--url <deployment>", "revoke it there too, with the owner key in POSTERN_KEY")
    .addOption(envOption())
    .addOption(envFileOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("keys revoke support-bot --url https://mcp.example.com"))
    .action(run(async () => (await import("../commands/keys/revoke.ts")).revokeKey));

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
      .action(run(async () => (await import("../commands/people.ts"))[action]));
}

import { type Command, Option } from "commander";
import { examples, run } from "./define.ts";
import {
  envFileOption,
  envOption,
  headerOption,
  jsonOption,
  parseList,
  parseServerName,
  yesOption,
} from "./options.ts";

/** The commands that make a project, and keep its documents up to date. */
export function defineProjectCommands(program: Command): void {
  program
    .command("init")
    .description("make this folder a project that wrangler deploy ships, or add what it lacks")
    .option("--name <name>", "the Worker's name (default: the folder's)")
    .option("--env <name>", "also add an environment, such as staging, to the Wrangler config")
    .addOption(yesOption())
    .addHelpText("after", examples("init --yes", "init --env staging"))
    .action(run(async () => (await import("../commands/init.ts")).init));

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
    .action(run(async () => (await import("../commands/add/add.ts")).add));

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
    .action(run(async () => (await import("../commands/update/update.ts")).update));
}

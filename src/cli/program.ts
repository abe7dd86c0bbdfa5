import { Command } from "commander";
import { VERSION } from "./package/version.ts";
import { defineAccessCommands } from "./usage/access.ts";
import { examples } from "./usage/define.ts";
import { defineDeploymentCommands } from "./usage/deployment.ts";
import { defineLocalCommands } from "./usage/local.ts";
import { parseFolder } from "./usage/options.ts";
import { defineProjectCommands } from "./usage/project.ts";

const USAGE_ERROR = 2;

export const program = new Command("postern")
  .description("Turns REST APIs into remote MCP servers on one Cloudflare Worker.")
  .version(VERSION)
  .option("--project <dir>", "the folder that holds specs/", parseFolder, ".")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help to see the options and examples.")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : USAGE_ERROR))
  .addHelpText("after", examples("init", "add https://api.example.com/openapi.json", "dev", "call --help"));

defineProjectCommands(program);
defineLocalCommands(program);
defineAccessCommands(program);
defineDeploymentCommands(program);

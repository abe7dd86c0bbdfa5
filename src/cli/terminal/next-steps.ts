import { shellWord } from "../../clients/setup.ts";
import { paint } from "./output.ts";

/** A Postern command as this user would type it. */
export function posternCommand(projectDir: string, ...words: string[]): string {
  const launcher = process.env.npm_lifecycle_event === "postern" ? "npm run -s postern --" : "npx postern";
  return [
    launcher,
    ...[...words, ...(projectDir === "." ? [] : ["--project", projectDir])].map(shellWord),
  ].join(" ");
}

export function printSteps(heading: string, commands: string[]): void {
  console.log(`\n${paint("bold", heading)}\n${commands.map((command) => `  ${command}`).join("\n")}`);
}

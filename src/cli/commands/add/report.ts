import { join } from "node:path";
import { shellWord } from "../../../clients/setup.ts";
import { OWNER_KEY_SECRET } from "../../../catalog/settings.ts";
import { counted } from "../../../formats/text/format.ts";
import { type ListedServer, tokensOf, toolList } from "../../../compiler/tables/listing-mode.ts";
import { inferredHintLines, likelyReadLines } from "../../project/inferred-hints.ts";
import { posternCommand, printSteps } from "../../terminal/next-steps.ts";
import { summaryOf } from "../../project/compile.ts";
import { capped, oneLine, paint, printJson } from "../../terminal/output.ts";
import { allVars, DEV_VARS, forEnvironment, saveDevVar } from "../../env/vars.ts";
import { configFileOf } from "../../wrangler/read.ts";
import type { Draft } from "./spec-text.ts";

/** What `add` prints after it has written its files. */

const unsetOf = (projectDir: string, { info }: ListedServer): string[] => {
  const vars = allVars({ project: projectDir });
  return [...info.variables, ...Object.keys(info.secrets)].filter((name) => !(name in vars));
};

export async function printAdded(
  server: ListedServer,
  { servers, credentials }: Draft,
  files: string[],
  asJson = false,
): Promise<void> {
  const tokens = await tokensOf(toolList(server));
  const { name, variables } = server.info;
  const secrets = credentials.filter(({ isUsed }) => isUsed).map(({ secret }) => secret);
  if (asJson)
    return printJson({
      name,
      files,
      baseUrl: servers.baseUrl,
      toolCount: server.tools.length,
      tokens,
      secrets,
      variables,
      skipped: server.skipped,
      judged: server.judged,
      likelyReads: server.likelyReads,
    });

  const facts = [
    `Calls go to ${servers.baseUrl ?? servers.urls.join(", ")}${servers.isUpgraded ? " (the document says http)" : ""}`,
    ...(secrets.length === 0 ? ["It sends no credentials. If the API wants some, see auth in the spec"] : []),
    ...secrets.map((secret) => `${secret.name} is sent only to ${secret.hosts.join(", ")}`),
  ];
  for (const line of capped(files.map((file) => `Wrote ${file}`))) console.log(line);
  console.log(`\n${paint("bold", name)}: ${summaryOf(server)}; the list costs ${counted(tokens, "token")}`);
  for (const fact of facts) console.log(`  ${oneLine(fact)}`);
  for (const line of [...inferredHintLines(server.judged), ...likelyReadLines(server.likelyReads)])
    console.log(`  ${line}`);
}

export async function askForEnvValues(projectDir: string, server: ListedServer): Promise<void> {
  const { askSecret, askText } = await import("../../terminal/prompts.ts");
  for (const name of unsetOf(projectDir, server)) {
    const ask = server.info.variables.includes(name) ? askText : askSecret;
    const value = (await ask(`${name}, to keep in ${forEnvironment(DEV_VARS)} (Enter skips)`)).trim();
    if (value) saveDevVar(projectDir, name, value);
  }
}

export function printNextCommands(projectDir: string, server: ListedServer): void {
  const { name, secrets, variables } = server.info;
  const postern = (...words: string[]) => posternCommand(projectDir, ...words);
  const simplest = server.tools.find(
    ({ tool }) => tool.annotations.readOnlyHint && !tool.input.required?.length,
  );
  printSteps("Try it:", [
    ...unsetOf(projectDir, server).map(
      (envName) =>
        `echo '${envName}=<its value>' >> ${shellWord(join(projectDir, forEnvironment(DEV_VARS)))}`,
    ),
    simplest ? postern("call", name, simplest.tool.name) : postern("tools", name),
    postern("dev"),
  ]);
  const config = configFileOf(projectDir);
  printSteps("Deploy it:", [
    ...(config ? [] : [postern("init")]),
    ...(projectDir === "." ? [] : [`cd ${shellWord(projectDir)}`]),
    "npm run deploy",
    ...[OWNER_KEY_SECRET, ...Object.keys(secrets)].map((secret) => `npx wrangler secret put ${secret}`),
  ]);
  console.log(`\n${OWNER_KEY_SECRET} is your own key to the deployment. "openssl rand -hex 32" makes one.`);
  if (variables.length > 0)
    console.log(
      `Before you deploy, add ${variables.join(" and ")} to the vars of ${config ?? "wrangler.toml"}.`,
    );
}

import { join } from "node:path";
import { shellWord } from "../../../clients/setup.ts";
import { OWNER_KEY_SECRET, STORAGE_KEY_SECRET } from "../../../catalog/settings.ts";
import { counted } from "../../../formats/text/format.ts";
import { type ListedServer, tokensOf, toolList } from "../../../compiler/tables/listing-mode.ts";
import { credentialReadLines, inferredHintLines, likelyReadLines } from "../../project/inferred-hints.ts";
import { posternCommand, printSteps } from "../../terminal/next-steps.ts";
import { summaryOf } from "../../project/compile.ts";
import { capped, oneLine, paint, printJson } from "../../terminal/output.ts";
import { DEV_VARS, forEnvironment } from "../../env/vars.ts";
import { configFileOf } from "../../wrangler/read.ts";
import { secretsOf } from "./credentials.ts";
import { isPersonal, unsetOf } from "./first-call.ts";
import type { Draft } from "./spec-text.ts";
import type { Trial } from "./try-read.ts";

/** What `add` reports beside the spec. */
export interface Report {
  files: string[];
  /** Exposed reads whose names say that they return a credential. */
  credentialReads: string[];
  trial?: Trial;
}

export async function printAdded(
  server: ListedServer,
  { servers, credentials }: Draft,
  { files, credentialReads, trial }: Report,
  asJson = false,
): Promise<void> {
  const tokens = await tokensOf(toolList(server));
  const { name, variables } = server.info;
  const secrets = secretsOf(credentials);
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
      credentialReads,
      trial,
    });

  const facts = [
    `Calls go to ${servers.baseUrl ?? servers.urls.join(", ")}${servers.isUpgraded ? " (the document says http)" : ""}`,
    ...(secrets.length === 0 ? ["It sends no credentials. If the API wants some, see auth in the spec"] : []),
    ...secrets.map((secret) => `${secret.name} is sent only to ${secret.hosts.join(", ")}`),
    ...secrets
      .filter(({ perCaller }) => perCaller)
      .map(
        () =>
          `Each person connects their own account. Register an app at the API, with the redirect URI <Postern's URL>/connect/${name}/callback. To share one token instead, use --auth bearer`,
      ),
    ...credentials
      .filter(({ isWholeHeader }) => isWholeHeader)
      .map(
        ({ secret }) =>
          `Nothing says which kind of credential the API takes, so ${secret.name} is the whole header: "Bearer <token>", or "Basic <user:password in base64>". --auth bearer or --auth basic sets up one kind`,
      ),
  ];
  for (const line of capped(files.map((file) => `Wrote ${file}`))) console.log(line);
  console.log(`\n${paint("bold", name)}: ${summaryOf(server)}; the list costs ${counted(tokens, "token")}`);
  for (const fact of facts) console.log(`  ${oneLine(fact)}`);
  for (const line of [
    ...credentialReadLines(credentialReads),
    ...inferredHintLines(server.judged),
    ...likelyReadLines(server.likelyReads),
  ])
    console.log(`  ${line}`);
}

export function printNextCommands(projectDir: string, server: ListedServer, read?: string): void {
  const { name, secrets, variables } = server.info;
  const postern = (...words: string[]) => posternCommand(projectDir, ...words);
  const simplest =
    read ??
    server.tools.find(({ tool }) => tool.annotations.readOnlyHint && !tool.input.required?.length)?.tool.name;
  printSteps("Try it:", [
    ...unsetOf(projectDir, server).map(
      (envName) =>
        `echo '${envName}=<its value>' >> ${shellWord(join(projectDir, forEnvironment(DEV_VARS)))}`,
    ),
    simplest && !isPersonal(server) ? postern("call", name, simplest) : postern("tools", name),
    postern("dev"),
  ]);
  const secretNames = Object.entries(secrets).map(([secret, { perCaller }]) =>
    perCaller ? STORAGE_KEY_SECRET : secret,
  );
  const config = configFileOf(projectDir);
  printSteps("Deploy it:", [
    ...(config ? [] : [postern("init")]),
    ...(projectDir === "." ? [] : [`cd ${shellWord(projectDir)}`]),
    "npm run deploy",
    ...[...new Set([OWNER_KEY_SECRET, ...secretNames])].map((secret) => `npx wrangler secret put ${secret}`),
  ]);
  console.log(`\n${OWNER_KEY_SECRET} is your own key to the deployment. "openssl rand -hex 32" makes one.`);
  if (variables.length > 0)
    console.log(
      `Before you deploy, add ${variables.join(" and ")} to the vars of ${config ?? "wrangler.toml"}.`,
    );
}

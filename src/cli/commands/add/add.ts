import { mkdirSync } from "node:fs";
import type { Api } from "../../../compiler/openapi/api.ts";
import { isPlainAddress } from "../../../compiler/spec/templates/url.ts";
import { costsOf, costTables } from "./costs.ts";
import { credentialsFor } from "./credentials.ts";
import { locate } from "../../documents/download.ts";
import { gather, type ParsedFile } from "../../documents/gather.ts";
import { extensionFor, layOut } from "../../documents/layout.ts";
import { likelyReadsOf } from "../../../compiler/spec/operations/inferred-hints.ts";
import { checkNameIsFree, defaultName, envNamesInUse, sourceToKeep } from "./names.ts";
import { askForEnvValues, printAdded, printNextCommands } from "./report.ts";
import { exposeFor, type Selection } from "./selection.ts";
import { type Servers, serversOf } from "./servers.ts";
import { type Draft, specText } from "./spec-text.ts";
import { storeDocument } from "../../documents/store.ts";
import { TrialBuild } from "../../documents/trial-build.ts";
import { CliError } from "../../terminal/error.ts";
import { gitIgnore } from "../../files/files.ts";
import { lock } from "../../files/lock.ts";
import { schemaHint } from "../../package/schema-hint.ts";
import { isInteractive, printJson, printWarnings } from "../../terminal/output.ts";
import { DEV_VARS_PATTERN } from "../../env/vars.ts";

interface Options extends Selection {
  project: string;
  name?: string;
  baseUrl?: string;
  auth?: string[];
  header?: Record<string, string>;
  list?: boolean;
  yes?: boolean;
  json?: boolean;
}

export async function add(source: string, options: Options): Promise<void> {
  const { project } = options;
  const mayAsk = isInteractive() && !options.yes && !options.json;
  const start = locate(source, ".");
  const bundle = await gather(start, options.header);
  printWarnings([...bundle.notes]);

  const name = options.name ?? defaultName(bundle.entry);
  const file = `specs/${name}.yaml`;
  const document = `specs/openapi/${name}${extensionFor(bundle.entry)}`;
  const files = layOut(bundle, document);
  if (!options.list) checkNameIsFree(project, name, document, files);

  mkdirSync(project, { recursive: true });
  const trial = new TrialBuild(project, files, document);
  const api = await trial.api();
  const servers = await chooseServers(api, bundle.entry, options, mayAsk);
  const taken = envNamesInUse(project, options.name !== undefined);
  const draft: Draft = {
    schemaHint: schemaHint(project, file, "spec"),
    title: api.title,
    document,
    source: sourceToKeep(project, start),
    servers,
    credentials: credentialsFor(api, { server: name, urls: servers.urls, taken, wanted: options.auth }),
    likelyReads: likelyReadsOf(api.operations),
    example: api.operations[0]?.toolName,
  };
  const allCosts = async () => costsOf(await trial.server(file, specText(draft, ["all"])));
  if (options.list)
    return options.json
      ? printJson({ operations: await allCosts() })
      : console.log(costTables(await allCosts()));

  const hasChosen = options.tags ?? options.operations ?? options.writes;
  const selection =
    mayAsk && !hasChosen ? await (await import("./picker.ts")).pick(await allCosts()) : options;
  const text = specText(draft, exposeFor(selection, api));
  const server = await trial.server(file, text);

  const release = await lock(project, "add");
  // Another `add` may have taken the name meanwhile.
  checkNameIsFree(project, name, document, files);
  gitIgnore(project, [DEV_VARS_PATTERN]);
  storeDocument(project, document, files, [file, text]);
  release();
  await printAdded(server, draft, [file, ...files.keys()], options.json);
  if (mayAsk) await askForEnvValues(project, server);
  if (!options.json) printNextCommands(project, server);
}

async function chooseServers(
  api: Api,
  entry: ParsedFile,
  { baseUrl, list }: Options,
  mayAsk: boolean,
): Promise<Servers> {
  if (api.operations.length === 0)
    throw new CliError(
      `The document has no operation that can be served. ${api.skipped[0]?.reason ?? ""}`.trim(),
    );
  const documented = baseUrl === undefined ? serversOf(api, entry) : undefined;
  if (documented) return documented;
  // Costs do not depend on the address.
  const given =
    baseUrl ??
    (list
      ? "https://api.example.com"
      : mayAsk
        ? await (
            await import("../../terminal/prompts.ts")
          ).askText("The document does not say where the API is. Its base URL")
        : undefined);
  if (given === undefined)
    throw new CliError("The document does not say where the API is. Give its address with --base-url.");
  if (!isPlainAddress(given))
    throw new CliError(
      "The base URL must be absolute, such as https://api.example.com/v1, with no query or password.",
    );
  return { baseUrl: given.replace(/\/+$/, ""), urls: [new URL(given)], elsewhere: [] };
}

import { mkdirSync } from "node:fs";
import { suggestPathRules } from "../../../compiler/openapi/path-rules.ts";
import { type AccessOptions, findAccess } from "./access.ts";
import { guideFirstCall, hasWorked, printTrial, runTrial } from "./first-call.ts";
import { gatherWithLogin, valuesIn } from "./login.ts";
import { mayReturnCredential, simpleReads } from "./reads.ts";
import { costsOf, costTables } from "./costs.ts";
import { credentialsFor } from "./credentials.ts";
import { locate } from "../../documents/download.ts";
import { extensionFor, layOut } from "../../documents/layout.ts";
import { likelyReadsOf } from "../../../compiler/spec/operations/inferred-hints.ts";
import { checkNameIsFree, defaultName, envNamesInUse, sourceToKeep } from "./names.ts";
import { printAdded, printNextCommands } from "./report.ts";
import { exposeFor, type Selection } from "./selection.ts";
import { type Draft, specText } from "./spec-text.ts";
import { storeDocument } from "../../documents/store.ts";
import { TrialBuild } from "../../documents/trial-build.ts";
import { gitIgnore } from "../../files/files.ts";
import { lock } from "../../files/lock.ts";
import { schemaHint } from "../../package/schema-hint.ts";
import { isInteractive, printJson, printWarnings } from "../../terminal/output.ts";
import { DEV_VARS_PATTERN } from "../../env/vars.ts";

interface Options extends Selection, AccessOptions {
  project: string;
  name?: string;
  header?: Record<string, string>;
  try?: boolean;
  yes?: boolean;
  json?: boolean;
}

export async function add(source: string, options: Options): Promise<void> {
  const { project } = options;
  const mayAsk = isInteractive() && !options.yes && !options.json;
  const start = locate(source, ".");
  const { bundle, headers: login } = await gatherWithLogin(start, options.header, mayAsk);
  printWarnings([...bundle.notes]);

  const name = options.name ?? defaultName(bundle.entry);
  const file = `specs/${name}.yaml`;
  const document = `specs/openapi/${name}${extensionFor(bundle.entry)}`;
  const files = layOut(bundle, document);
  if (!options.list) checkNameIsFree(project, name, document, files);

  mkdirSync(project, { recursive: true });
  const trial = new TrialBuild(project, files, document);
  const api = await trial.api();
  const {
    servers,
    observed,
    headers = {},
  } = await findAccess(api, bundle.entry, { origin: start.origin, headers: login }, options, mayAsk);
  const taken = envNamesInUse(project, options.name !== undefined);
  const draft: Draft = {
    schemaHint: schemaHint(project, file, "spec"),
    title: api.title,
    document,
    source: sourceToKeep(project, bundle.source),
    servers,
    credentials: credentialsFor(api, {
      server: name,
      urls: servers.urls,
      taken,
      wanted: options.auth,
      data: bundle.entry.data,
      observed,
    }),
    pathRules: suggestPathRules(api),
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

  const exposed = new Set(server.tools.map(({ tool }) => tool.operation));
  const reads = api.operations.filter(({ label, hints }) => exposed.has(label) && hints.readOnlyHint);
  const [read] = simpleReads(reads);
  const call = {
    project,
    server,
    read,
    baseUrl: servers.baseUrl,
    values: valuesIn(headers, draft.credentials),
  };
  const tried = options.try && !mayAsk && read ? await runTrial(call, read) : undefined;
  const credentialReads = reads.filter(mayReturnCredential).map(({ toolName }) => toolName);
  await printAdded(
    server,
    draft,
    { files: [file, ...files.keys()], credentialReads, trial: tried },
    options.json,
  );
  if (tried && !options.json) printTrial(tried);
  if (options.try && !read) printWarnings(["No read was tried, since each needs arguments."]);
  const last = mayAsk ? await guideFirstCall(call, options.try) : tried;
  if (options.try && last && !hasWorked(last)) process.exitCode = 1;
  if (!options.json) printNextCommands(project, server, read?.toolName);
}

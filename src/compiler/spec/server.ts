import { z } from "zod";
import { type Tool, withUsedTools } from "../../catalog/tool.ts";
import { referencesAmong } from "../../catalog/oauth-client.ts";
import { isObject } from "../../formats/json/objects.ts";
import type { Schema } from "../../formats/json-schema/schema.ts";
import type { CompiledServer, CompiledTool } from "../types/compiled.ts";
import { readAs } from "../source/config-schema.ts";
import type { Api } from "../openapi/api.ts";
import { isOpenApiDocument, loadApi } from "../openapi/load.ts";
import type { Place, Problems } from "../source/problems.ts";
import { reachableDefinitions } from "../schema/reachable.ts";
import { SourceNode } from "../source/source-node.ts";
import type { Source } from "../source/source.ts";
import { compileCodeFlows, type FlowEntry } from "./auth/code-flow.ts";
import { bindSecrets } from "./checks/secret-hosts.ts";
import type { SpecContext } from "./file/context.ts";
import { bindingOf, servedAt } from "./operations/binding.ts";
import { loadDocument } from "./operations/document.ts";
import { exposedTools } from "./tools/exposed.ts";
import { type Spec, specFormat, toolFormat } from "./file/format.ts";
import { inferredHintsOf, likelyReadsOf } from "./operations/inferred-hints.ts";
import { checkInputReferences, referencesOfTool } from "./checks/references.ts";
import { nodeOf } from "./templates/written-at.ts";
import { writtenTools } from "./tools/written.ts";
import { markOtherRoutes } from "./request/other-routes.ts";
import { Upstream } from "./request/upstream.ts";

/** The spec that a document with no spec file is served with. */
const EVERYTHING: Spec = { specVersion: 1, api: { document: "", expose: ["all"] } };

/** Tools are read one by one, so that a fault in one does not hide those in the next. */
const specWithoutTools = specFormat.extend({ tools: z.array(z.unknown()).optional() });

/** One file of `specs/`. Undefined after an error. */
export async function compileServer(
  name: string,
  source: Source,
  projectDir: string,
  problems: Problems,
): Promise<CompiledServer | undefined> {
  const errorsBefore = problems.errorCount;
  const root = new SourceNode(source, problems);
  const bare = isOpenApiDocument(source.data) && root.at("specVersion").value === undefined;
  if (!bare && !(isObject(source.data) && "specVersion" in source.data)) {
    return root.error(
      `This is neither a spec file, which starts with "specVersion: 1", nor an OpenAPI document. Keep other files in a folder, such as specs/openapi/.`,
    );
  }

  const spec = bare ? EVERYTHING : readAs(specWithoutTools, root);
  const listed = bare ? undefined : root.at("tools").value;
  const toolSpecs = (Array.isArray(listed) ? listed : []).map((_, index) =>
    readAs(toolFormat, root.at("tools", index)),
  );
  if (!spec) return undefined;

  const loaded = bare
    ? await loadApi(source, { projectDir, overlays: [], problems })
    : spec.api && (await loadDocument(spec.api, root.at("api"), projectDir));
  const binding = loaded && spec.api && bindingOf(spec.api, loaded, root.at("api", "binding"));
  const api = loaded && binding ? servedAt(loaded, binding) : loaded;
  const definitions = api?.definitions ?? new Map<string, Schema>();
  // A bare document gets an empty root, so that its keys are not read as a spec file's.
  const specRoot = bare ? new SourceNode({ ...source, data: {} }, problems) : root;
  const context: SpecContext = {
    spec,
    root: specRoot,
    binding,
    definitions,
    lookUp: (key) => definitions.get(key),
  };
  const upstream = api && new Upstream(context, api);

  const chosen = writtenTools(context, upstream, toolSpecs);
  const exposed = upstream ? exposedTools(upstream, chosen) : { tools: [], skipped: [] };
  const compiled = [...chosen, ...exposed.tools];
  const tools = withUsedTools(compiled.map(({ tool }) => tool));
  markOtherRoutes(tools, upstream);
  for (const tool of tools) checkInputReferences(context, tool);
  checkNamesDiffer(
    toolSpecs.map((written) => written?.name),
    exposed.tools,
    root,
  );
  const flows = api ? compileCodeFlows(context, api, tools) : [];
  const secrets = bindSecrets(context, tools, flows);
  const variables = variablesOf(tools, flows);

  if (tools.length === 0 && problems.errorCount === errorsBefore)
    root.error(whyNoTools(spec, api, exposed.skipped));
  if (problems.errorCount > errorsBefore) return undefined;
  return {
    info: { name, ...infoOf(context, api), secrets, variables: [...variables.keys()] },
    file: source.file,
    bare,
    tools: compiled,
    definitions: reachableDefinitions(
      tools.map(({ input }) => input),
      definitions,
    ),
    listing: spec.listing ?? "auto",
    scripts: spec.scripts,
    maxListTokens:
      spec.maxListTokens === undefined
        ? undefined
        : { limit: spec.maxListTokens, place: root.at("maxListTokens").place },
    operationCount: api ? api.operations.length + api.skipped.length : 0,
    skipped: exposed.skipped,
    judged: inferredHintsOf(chosen, api?.operations ?? []),
    likelyReads: likelyReadsOf(api?.operations ?? []),
    envPlaces: new Map([
      ...Object.keys(secrets).map((secret, index) => [secret, root.at("secrets", index).place] as const),
      ...variables,
    ]),
  };
}

function infoOf({ spec, root, binding }: SpecContext, api: Api | undefined) {
  return {
    title: spec.name ?? api?.title,
    version: root.at("version").text || (api?.version ?? "1.0.0"),
    description: spec.description,
    instructions: spec.instructions,
    public: spec.access ? true : undefined,
    allowedHosts: spec.allowedHosts,
    binding,
    rateLimit: spec.rateLimit === "off" ? undefined : spec.rateLimit,
  } satisfies Partial<CompiledServer["info"]>;
}

function checkNamesDiffer(written: (string | undefined)[], exposed: CompiledTool[], root: SourceNode): void {
  const taken = new Map(exposed.map(({ tool }) => [tool.name, `the exposed operation ${tool.operation}`]));
  for (const [index, name] of written.entries()) {
    if (name === undefined) continue;
    if (taken.has(name))
      root.at("tools", index, "name").error(`The name "${name}" is already that of ${taken.get(name)}.`);
    taken.set(name, "another tool");
  }
}

function variablesOf(tools: Tool[], flows: FlowEntry[]): Map<string, Place> {
  const inFlows = flows.flatMap(({ flow }) =>
    "signIn" in flow ? [] : referencesAmong(flow.clientId, flow.authorizationUrl, flow.tokenUrl),
  );
  const variables = new Map<string, Place>();
  for (const reference of [...tools.flatMap(referencesOfTool), ...inFlows]) {
    const node = nodeOf(reference);
    if (node && reference.kind === "env" && !variables.has(reference.name))
      variables.set(reference.name, node.place);
  }
  return variables;
}

function whyNoTools(spec: Spec, api: Api | undefined, [skipped]: CompiledServer["skipped"]): string {
  if (skipped) return `No operation can be served. ${skipped.operation}: ${skipped.reason}`;
  if (api?.operations.length === 0) return "The document has no operations.";
  if (spec.api?.expose) return "api.exclude leaves no operation to serve.";
  return spec.api
    ? "This spec serves nothing. Add tools, or api.expose (reads, all, or a selection)."
    : "This spec serves nothing. Add tools, or api.";
}

import { isObject, objectIn } from "../../formats/json/objects.ts";
import { flattener } from "../../formats/json-schema/flatten.ts";
import { SchemaError } from "../schema/definitions.ts";
import type { Problems } from "../source/problems.ts";
import { SchemaNormaliser } from "../schema/normalise.ts";
import type { Source } from "../source/source.ts";
import type { Api, Operation } from "./api.ts";
import { type Context, UnusableOperation } from "./context.ts";
import { Expansion, TooLarge } from "./expansion.ts";
import { textIn } from "./fields.ts";
import { readOperation } from "./operation.ts";
import { applyOverlays } from "./overlay.ts";
import type { FoundOperation } from "./path-item.ts";
import { readPaths } from "./paths.ts";
import { BrokenReference, References } from "./references.ts";
import { readSecuritySchemes } from "./security.ts";
import { serverUrlOf, splitServerUrl } from "./server.ts";
import { swaggerServerUrl } from "./swagger.ts";
import { toolNames } from "./tool-name.ts";

const VERSIONS = ["2.0", "3.0", "3.1", "3.2"] as const;

export function isOpenApiDocument(data: unknown): boolean {
  return isObject(data) && (data.openapi ?? data.swagger) !== undefined;
}

/** Undefined after an error. A flaw in one operation is no error: that operation is skipped. */
export async function loadApi(
  written: Source,
  options: { projectDir: string; overlays: Source[]; problems: Problems },
): Promise<Api | undefined> {
  const { projectDir, overlays, problems } = options;
  const errorsBefore = problems.errorCount;
  const document = applyOverlays(written, overlays, problems);
  const version = versionOf(document, problems);
  if (!version) return undefined;

  const root = objectIn(document.data);
  const references = new References(document, projectDir, problems);
  let current: FoundOperation | undefined;
  const warn = (message: string): void => {
    const { source, path } = current?.located ?? { source: document, path: [] };
    problems.warn(source.placeOf(path), current ? `${current.label}: ${message}` : message);
  };
  const schemas = new SchemaNormaliser({
    resolve(ref) {
      const target = references.target(ref);
      return target instanceof BrokenReference ? undefined : target.value;
    },
    warn,
    legacy: version < "3.1",
    namedSchemas: objectIn(objectIn(root.components).schemas ?? root.definitions),
  });
  const definitions = (name: string) => schemas.definitions.get(name);
  const context: Context = {
    root,
    version,
    references,
    schemas,
    definitions,
    flatten: flattener(definitions),
    expansion: new Expansion(),
    warn,
  };
  const serverUrl =
    version === "2.0" ? swaggerServerUrl(root, {}) : serverUrlOf({ value: root, source: document, path: [] });

  const { found, skipped } = readPaths(document, serverUrl, context);
  const names = toolNames(found);
  const operations: Operation[] = [];
  for (current of found) {
    try {
      operations.push(readOperation(current, names.get(current) ?? "", context));
    } catch (error) {
      if (error instanceof TooLarge) {
        problems.error(current.located.source.placeOf(current.located.path), error.message);
        return undefined;
      }
      const { label, method, path, operationId, tags } = current;
      skipped.push({ label, method, path, operationId, tags, reason: reasonOf(error) });
    }
  }

  const securitySchemes = readSecuritySchemes(context, splitServerUrl(serverUrl).serverUrl);
  if (problems.errorCount > errorsBefore) return undefined;
  const info = objectIn(root.info);
  return {
    // Some frameworks put the product's name before a title that has it already.
    title: textIn(info.title)?.replace(/^(\S+) (?=\1 )/, ""),
    version: document.textOf(["info", "version"]),
    description: textIn(info.description ?? info.summary),
    serverUrl: splitServerUrl(serverUrl).serverUrl,
    operations,
    skipped,
    securitySchemes,
    definitions: schemas.definitions,
  };
}

function versionOf(document: Source, problems: Problems): Context["version"] | undefined {
  const field = objectIn(document.data).openapi === undefined ? "swagger" : "openapi";
  const written = textIn(objectIn(document.data)[field]);
  const [major, minor = "0"] = written?.trim().split(".") ?? [];
  const version = VERSIONS.find((known) => known === `${major}.${minor}`);
  if (version) return version;
  const cause =
    written === undefined
      ? 'This is not an OpenAPI document: it has no "openapi" or "swagger" version'
      : `OpenAPI ${written} is not supported`;
  problems.error(document.placeOf([field]), `${cause}. Postern reads ${VERSIONS.join(", ")}.`);
  return undefined;
}

function reasonOf(error: unknown): string {
  if (error instanceof UnusableOperation || error instanceof BrokenReference || error instanceof SchemaError)
    return error.message;
  throw error;
}

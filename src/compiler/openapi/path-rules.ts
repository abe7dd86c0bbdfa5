import type { Api, Operation, OperationParameter } from "./api.ts";

interface PathRule {
  slashes?: true;
  allowEmpty?: true;
}

const FILE_PATH = /^(?:file|dir|directory|folder|full|relative|tree|item|object)?[_-]?path$/i;
/** GitLab, for one, wants a path as a single segment. */
const WANTS_ENCODING = /(?:url|uri|percent)[ -]?(?:encod|escap)/i;
const RESOURCE_NAME = /^(?:name|parent|resource|resourceName)$/;
/** As in "Format: projects/{project}/topics/{topic}". */
const SPELLS_SEGMENTS = /\b[a-z]\w+\/(?:\{\w|\*|\[[A-Z])/;
const AFTER_VERSION = /\/v\d\w*\/$/;

/** Rules for `api.arguments`, for the path parameters that look like a file's path or a resource name. */
export function suggestPathRules({ operations }: Api): Record<string, PathRule> {
  const uses = operations.flatMap((operation) =>
    operation.parameters
      .filter((parameter) => parameter.in === "path")
      .map((parameter) => ({ operation, parameter })),
  );
  const rules: Record<string, PathRule> = {};
  for (const [name, named] of Map.groupBy(uses, ({ parameter }) => parameter.name)) {
    // A rule holds wherever the name stands, so every use must agree.
    if (!named.every(({ operation, parameter }) => holdsSlashes(parameter, operation))) continue;
    const mayBeRoot = FILE_PATH.test(name) && named.some(({ operation }) => isListedBy(operation, name));
    const rule: PathRule = {
      ...(named.some(({ parameter }) => !parameter.multiSegment) && { slashes: true }),
      ...(mayBeRoot && { allowEmpty: true }),
    };
    if (rule.slashes ?? rule.allowEmpty) rules[`path.${name}`] = rule;
  }
  return rules;
}

const isListedBy = ({ method, path }: Operation, name: string): boolean =>
  method === "GET" && path.endsWith(`/{${name}}`);

function holdsSlashes({ name, schema, multiSegment }: OperationParameter, operation: Operation): boolean {
  const description = (typeof schema === "object" && schema.description) || "";
  if (multiSegment) return true;
  if (WANTS_ENCODING.test(description)) return false;
  if (FILE_PATH.test(name)) return true;
  const [before = ""] = operation.path.split(`{${name}}`);
  if (!AFTER_VERSION.test(before)) return false;
  const isGoogle = URL.parse(operation.serverUrl ?? "")?.hostname.endsWith(".googleapis.com") ?? false;
  return SPELLS_SEGMENTS.test(description) || (isGoogle && RESOURCE_NAME.test(name));
}

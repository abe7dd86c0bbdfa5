import { posix } from "node:path";
import type { Selector } from "../../../compiler/spec/file/format.ts";
import { oneLine } from "../../terminal/output.ts";
import { fieldsOf, inline } from "../../files/yaml-text.ts";
import { type Credential, secretsIn, secretsOf, shortHost } from "./credentials.ts";
import { isInsecure, type Servers } from "./servers.ts";

export interface Draft {
  schemaHint: string;
  title?: string;
  document: string;
  source: string;
  servers: Servers;
  credentials: Credential[];
  /** For `api.arguments`. */
  pathRules: Record<string, object>;
  /** An operation to show as an example of a curated tool. */
  example?: string;
  /** POSTs to propose for `api.reads`. */
  likelyReads?: string[];
}

const when = (condition: unknown, ...lines: string[]): string[] => (condition ? lines : []);

/** A YAML key and its lines. Unused lines are commented out, and so is the key if all are unused. */
function optional(indent: string, key: string, entries: [line: string, isUsed: boolean][]): string[] {
  const mark = (isUsed: boolean) => (isUsed ? "" : "# ");
  if (!entries.some(([, isUsed]) => isUsed))
    return [`${indent}# ${key}:`, ...entries.map(([line]) => `${indent}#   ${line}`)];
  return [`${indent}${key}:`, ...entries.map(([line, isUsed]) => `${indent}  ${mark(isUsed)}${line}`)];
}

/** The spec file that `add` writes. All that comes from the document goes through `inline`. */
export function specText(draft: Draft, expose: Selector[]): string {
  const { title, servers, credentials, example, likelyReads = [] } = draft;
  const { baseUrl, urls, elsewhere } = servers;
  const [first] = expose;
  const pathRules = fieldsOf(draft.pathRules).map((line) => `    ${line}`);
  const unused = credentials.filter(({ isUsed }) => !isUsed).flatMap(secretsIn);
  const entriesOf = (key: string, entries: Credential[]) =>
    entries.length === 0
      ? []
      : optional(
          "  ",
          key,
          entries.map(({ scheme, value, isUsed }) => [`${inline(scheme)}: ${inline(value)}`, isUsed]),
        );
  return [
    draft.schemaHint,
    "specVersion: 1",
    ...when(title, `name: ${inline(oneLine(title ?? "", 100))}`),
    "",
    "# A secret is sent only to its hosts. Its value goes in .dev.vars here, and to Cloudflare with",
    `# "npx wrangler secret put NAME".`,
    ...optional(
      "",
      "secrets",
      [...secretsOf(credentials), ...unused].map((secret) => [
        `- ${inline(secret)}`,
        !unused.includes(secret),
      ]),
    ),
    "",
    ...when(
      !baseUrl,
      "# The document names several servers. A later version of it cannot add to these.",
      `allowedHosts: ${inline([...new Set([...urls.map(shortHost), ...credentials.flatMap(secretsIn).flatMap(({ hosts }) => hosts)])])}`,
      "",
    ),
    ...when(urls.some(isInsecure), "defaults:", "  http: { allowInsecureHttp: true }", ""),
    "api:",
    `  document: ${inline(`./${posix.relative("specs", draft.document)}`)}`,
    `  # Where "postern update" fetches it again.`,
    `  source: ${inline(draft.source)}`,
    ...when(
      servers.isUpgraded,
      "  # The document says http. To use that, also set defaults.http.allowInsecureHttp.",
    ),
    ...when(baseUrl, `  baseUrl: ${inline(baseUrl ?? "")}`),
    ...entriesOf(
      "auth",
      credentials.filter(({ isHeader }) => !isHeader),
    ),
    ...entriesOf(
      "headers",
      credentials.filter(({ isHeader }) => isHeader),
    ),
    ...when(
      pathRules.length,
      "  # These look like paths, so their slashes are sent as slashes.",
      "  arguments:",
    ),
    ...pathRules,
    "  # What becomes a tool: reads, all, or a list of { tags, operations, methods, paths, readOnly }.",
    ...(typeof first === "string"
      ? [`  expose: ${first}`]
      : ["  expose:", ...expose.map((each) => `    - ${inline(each)}`)]),
    ...when(
      elsewhere.length,
      "  # These have servers of their own, which baseUrl would override.",
      `  exclude: ${inline({ operations: elsewhere.map(({ label }) => label) })}`,
    ),
    ...when(
      likelyReads.length,
      "  # These POSTs are named as reads. Uncomment those that change nothing: until then they are writes.",
      "  # reads:",
      "  #   operations:",
    ),
    ...likelyReads.map((label) => `  #     - ${inline(label)}`),
    "  # Has each write show a preview first, and act only when it is confirmed.",
    "  # confirm: writes",
    "",
    ...when(
      example,
      "# A few tools designed for a task serve a model better than a mirror of the API.",
      "# tools:",
      "#   - name: my_tool",
      `#     operation: ${inline(example ?? "")}`,
      "#     description: When to use it, and what it gives.",
      "",
    ),
  ].join("\n");
}

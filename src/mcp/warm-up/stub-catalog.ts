import type { Parameter } from "../../catalog/request.ts";
import { type Manifest, TABLES } from "../../catalog/storage/manifest.ts";
import type { PackedTool } from "../../catalog/storage/packed-tool.ts";
import { encodeRecord } from "../../catalog/storage/records.ts";
import type { HttpTool } from "../../catalog/tool.ts";
import { Catalog } from "../../runtime/core/catalog.ts";

const parameter = (place: string, name: string, style: Parameter["style"]): Parameter => ({
  name,
  style,
  explode: false,
  value: { kind: "input", path: [place, name] },
});

/** A read like those that a document compiles to. */
export const STUB_TOOL: HttpTool = {
  kind: "http",
  name: "list_items",
  description: "Lists a user's items.",
  annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true },
  input: {
    type: "object",
    properties: {
      path: { type: "object", properties: { user: { type: "string" } }, required: ["user"] },
      query: { type: "object", properties: { page: { type: "integer", minimum: 1 } } },
    },
    required: ["path"],
    additionalProperties: false,
  },
  request: {
    method: "GET",
    baseUrl: ["https://warm-up.invalid"],
    path: ["/users/", parameter("path", "user", "simple"), "/items"],
    query: [parameter("query", "page", "form")],
    accept: "application/json",
    limits: { timeoutMs: 0, maxResponseBytes: 1000, followRedirects: 0, allowInsecureHttp: false },
  },
  output: { maxOutputChars: 1000 },
};

const MANIFEST: Manifest = {
  settings: {
    rateLimit: "off",
    allowedOrigins: [],
    keys: {},
    certificates: {},
    issuers: [],
    oauth: "off",
    activity: "off",
    providers: [],
  },
  servers: [
    {
      name: "warm-up",
      version: "0",
      listing: "search",
      toolCount: 1,
      secrets: {},
      variables: [],
      shardCounts: { [TABLES.tools]: 1 },
    },
  ],
};

/** One server in search mode, with one tool. */
export function stubCatalog(): Catalog {
  const packed: PackedTool = { ...STUB_TOOL, parts: [] };
  return new Catalog({
    manifest: JSON.stringify(MANIFEST),
    load: async () => encodeRecord(STUB_TOOL.name, packed),
  });
}

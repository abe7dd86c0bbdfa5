import type { Parameter } from "../../catalog/request.ts";
import type { Rules } from "../../catalog/settings.ts";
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
    headers: [
      {
        name: "authorization",
        style: "simple",
        explode: false,
        value: { kind: "text", parts: ["Bearer ", { kind: "secret", name: "API_TOKEN" }] },
      },
    ],
    accept: "application/json",
    limits: { timeoutMs: 1000, maxResponseBytes: 1000, followRedirects: 0, allowInsecureHttp: false },
  },
  rateLimit: "off",
  output: { maxOutputChars: 1000, more: "more" },
};

/** It opens only this catalog. */
export const STUB_KEY = "warm-up";
const KEY_HASH = "b64f459893b6709b0efefe5a5a61b8a557b80176fe6c6bbf5d554e9f77ec0f0c";

/** With no `concurrency`, whose leases are random. */
export const STUB_RULES: Rules = { servers: ["*"], rateLimit: { perMinute: 1_000_000 } };

const MANIFEST: Manifest = {
  settings: {
    rateLimit: "off",
    allowedOrigins: [],
    keys: { [KEY_HASH]: { name: "warm-up", rules: STUB_RULES } },
    certificates: {},
    issuers: [],
    oauth: "off",
    activity: { days: 1 },
    providers: [],
  },
  servers: [
    {
      name: "warm-up",
      version: "0",
      listing: "search",
      toolCount: 1,
      secrets: { API_TOKEN: { hosts: ["warm-up.invalid:443"] } },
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

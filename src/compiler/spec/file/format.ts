import { z } from "zod";
import { host, listOf, rateLimit, scalar, secretName, section } from "../../source/config-schema.ts";
import { pagingFormat } from "./paging-format.ts";

/** The spec file. The descriptions are what an editor shows. */

const text = z.string().min(1);
const jsonSchema = z.record(z.string(), z.unknown());
const jmesPath = text.describe("A JMESPath expression.");
const maxOutputChars = z
  .int()
  .min(1)
  .max(1_000_000)
  .optional()
  .describe("Longer results are shortened. 20,000 by default.");
const redact = listOf(text).optional().describe("Field names removed from results, at any depth.");
const headers = z.record(z.string(), scalar).optional();
const query = z.record(z.string(), z.union([scalar, z.array(scalar)])).optional();

const httpLimits = {
  timeoutMs: z.int().min(100).max(120_000).optional().describe("10,000 by default."),
  maxResponseBytes: z
    .int()
    .min(1)
    .max(50 * 1024 * 1024)
    .optional()
    .describe("After decompression. 1 MiB by default."),
  followRedirects: z
    .int()
    .min(0)
    .max(5)
    .optional()
    .describe("0 by default; 3 for a document's operations, whose writes then follow only 307 and 308."),
  allowInsecureHttp: z
    .boolean()
    .optional()
    .describe("Allows plain http beyond loopback, though never with a secret."),
};

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];

const http = section({
  url: text.optional().describe("Arguments may fill the path and query, never the host."),
  method: z
    .enum(
      [...METHODS, ...METHODS.map((method) => method.toLowerCase())],
      `must be one of ${METHODS.join(", ")}`,
    )
    .optional(),
  query,
  headers,
  body: z.unknown().optional().describe("Sent as JSON. A lone reference keeps its type."),
  form: z.record(z.string(), z.unknown()).optional().describe("Sent form-encoded, in place of body."),
  ...httpLimits,
});

const argumentRule = section({
  name: text.optional().describe("The name that the model sees."),
  description: text.optional(),
  schema: jsonSchema.optional().describe("Must hold as well as the document's schema."),
  required: z.boolean().optional(),
  default: z.unknown().optional().describe("Sent when the argument is absent."),
  value: z.unknown().optional().describe("Pins the argument and hides it. May hold templates."),
  hidden: z.boolean().optional(),
  slashes: z.boolean().optional().describe("In a path: the value keeps its slashes, as a file's path does."),
  allowEmpty: z.boolean().optional().describe("At the end of a path: the value may be empty."),
  in: z
    .enum(["query", "header", "cookie", "body"])
    .optional()
    .describe("Adds an argument that the document lacks."),
});
const argumentRules = z
  .record(z.string(), argumentRule)
  .optional()
  .describe("By parameter or top-level body field; header.X or body.x where ambiguous.");

const output = section({
  select: jmesPath.optional(),
  schema: jsonSchema.optional().describe("Published as outputSchema, and checked."),
  raw: z.boolean().optional().describe("The body as it came, without select."),
  redact,
  onStatus: z
    .record(z.string().regex(/^[2-5]\d\d$/, "must be a status code, such as 404"), text)
    .optional()
    .describe("Status to text, given as a normal answer."),
  errorSelect: jmesPath.optional(),
  includeStatus: z.boolean().optional(),
  more: z.boolean().optional().describe("False takes the argument more off a read."),
  maxOutputChars,
});

const preview = section({
  operation: text.optional(),
  http: http.optional(),
  arguments: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("Values for the operation's parameters, where their names differ from the tool's."),
  select: jmesPath.optional(),
  readOnly: z
    .boolean()
    .optional()
    .describe("Vouches that a preview which counts as a write changes nothing."),
});

const confirm = section({
  message: text.optional(),
  preview: preview.optional(),
  by: z
    .enum(["caller", "person"])
    .optional()
    .describe("With person, an approver key must approve each call."),
});

const hint = z.boolean().optional();
const allowUnknownMembers = z
  .boolean()
  .optional()
  .describe("Sends members that the schema does not declare, where a document is incomplete.");

export const toolFormat = section({
  name: z
    .string()
    .regex(/^[A-Za-z0-9_.-]{1,128}$/, "must be 1 to 128 letters, digits, dots, dashes or underscores"),
  title: text.optional(),
  description: text.optional(),
  annotations: section({
    title: text.optional(),
    readOnlyHint: hint,
    destructiveHint: hint,
    idempotentHint: hint,
    openWorldHint: hint,
  }).optional(),
  operation: text.optional().describe(`An operationId or "GET /path", in place of http.url.`),
  arguments: argumentRules,
  only: listOf(text).optional().describe("The arguments to offer. All others are refused."),
  input: jsonSchema.optional().describe("JSON Schema 2020-12 for an object."),
  allowUnknownMembers,
  http: http.optional(),
  script: text
    .max(100_000)
    .optional()
    .describe("The body of an async JavaScript function, in place of operation or http."),
  uses: listOf(text)
    .optional()
    .describe("The operations and tools that the script may call, exposed or not."),
  output: output.optional(),
  paging: pagingFormat,
  confirm: z
    .union([z.boolean(), confirm])
    .optional()
    .describe("The first call shows a preview and does not act."),
  rateLimit: rateLimit.optional(),
  keywords: listOf(text).optional().describe("Extra words for search."),
});

const globs = listOf(text).optional();
const selector = z.union([
  z.enum(["all", "reads"]),
  section({
    operations: globs,
    tags: globs,
    methods: globs,
    paths: globs,
    readOnly: z.boolean().optional().describe("With true, only reads; with false, only writes."),
  }),
]);

const codeFlow = section({
  token: text.describe("The secret that holds each caller's own token, as {{secrets.NAME}}."),
  signIn: text
    .optional()
    .describe("A provider of postern.yaml whose tokens the API takes, in place of a client."),
  clientId: text.optional(),
  clientSecret: text.optional(),
  authorizationUrl: text.optional().describe("The document's by default."),
  tokenUrl: text.optional().describe("The document's by default."),
  scopes: listOf(text).optional().describe("By default, those that the served operations ask for."),
  parameters: z.record(z.string(), z.string()).optional().describe("Added to the authorization request."),
});

const credential = z.union([
  text,
  section({ username: z.string(), password: z.string() }),
  section({
    clientId: text,
    clientSecret: text,
    tokenUrl: text.optional(),
    scopes: listOf(text).optional(),
    audience: text.optional(),
  }),
  codeFlow,
]);

const api = section({
  document: text.describe("An OpenAPI document inside the project, relative to this file."),
  source: text.optional().describe(`The URL or file that "postern update" fetches the document from.`),
  overlays: listOf(text).optional().describe("OpenAPI Overlay files, applied in order."),
  baseUrl: text.optional().describe("Replaces the document's servers."),
  binding: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, "must be a binding's name, such as ORDERS")
    .optional()
    .describe("The service binding that requests for the API's origin go through."),
  headers: headers.describe("Sent with every operation."),
  query: query.describe("Sent with every operation."),
  auth: z
    .record(z.string(), credential)
    .optional()
    .describe(
      "By security scheme; or bearer, basic, clientCredentials or authorizationCode for every operation.",
    ),
  expose: listOf(selector).optional().describe("The operations that become tools as they are."),
  exclude: listOf(selector).optional(),
  reads: listOf(selector)
    .optional()
    .describe("Operations that change nothing, whatever their method or name."),
  writes: listOf(selector).optional().describe("Operations that change something. Wins over reads."),
  destructive: listOf(selector)
    .optional()
    .describe("Writes that may change or remove what exists. Wins over nonDestructive."),
  nonDestructive: listOf(selector).optional().describe("Writes that only add."),
  arguments: argumentRules,
  allowUnknownMembers,
  paging: pagingFormat,
  flattenParameters: z.boolean().optional(),
  confirm: z.enum(["writes", "destructive"]).optional(),
});

const secret = z.union([
  secretName,
  section({
    name: secretName,
    hosts: listOf(
      host.refine((name) => !name.includes("*"), "must be exact: a secret's hosts take no wildcard"),
    ).optional(),
    perCaller: z
      .boolean()
      .optional()
      .describe("Each caller has its own: named in postern.yaml, or stored by the caller."),
  }),
]);

export const specFormat = section({
  $schema: z.string().optional(),
  specVersion: z.literal(1),
  name: text.optional().describe("Shown to clients. The URL comes from the file's name."),
  version: z.union([text, z.number()]).optional(),
  description: text.optional(),
  instructions: text.optional().describe("For the client's model."),
  access: z.literal("public").optional().describe("Opens the server to anyone, without a key."),
  listing: z
    .enum(["auto", "full", "search"])
    .optional()
    .describe("With auto, search above 64 tools or 15,000 tokens."),
  scripts: z.boolean().optional().describe("Offers run_read_script and run_write_script. On in search mode."),
  maxListTokens: z.int().min(1).optional(),
  secrets: z.array(secret).optional(),
  allowedHosts: listOf(host).optional().describe("Every request must go to one of these."),
  rateLimit: rateLimit.optional(),
  defaults: section({
    http: section({ ...httpLimits, maxOutputChars }).optional(),
    rateLimit: rateLimit.optional(),
    output: section({ redact }).optional(),
  }).optional(),
  api: api.optional(),
  tools: z.array(toolFormat).optional(),
}).meta({ title: "Postern spec file" });

export type Spec = Omit<z.output<typeof specFormat>, "tools">;
export type ApiSpec = z.output<typeof api>;
export type ToolSpec = z.output<typeof toolFormat>;
export type HttpSpec = z.output<typeof http>;
export type PreviewSpec = z.output<typeof preview>;
export type ArgumentRule = z.output<typeof argumentRule>;
export type Selector = z.output<typeof selector>;
export type CodeFlowSpec = z.output<typeof codeFlow>;
export type CredentialSpec = z.output<typeof credential>;

import { z } from "zod";
import { listOf, rateLimit, scalar, secretName, section } from "../forms.ts";

/** `postern.yaml`. The descriptions are what an editor shows. */

const globs = listOf(z.string().min(1));

const origin = z.string().transform((written, context) => {
  const url = URL.parse(written);
  const isOrigin = url?.host && !written.includes("*") && url.pathname.length <= 1 && !url.search;
  if (!isOrigin) context.addIssue(`must be an origin, such as https://app.example; got "${written}"`);
  return isOrigin ? `${url.protocol}//${url.host}` : z.NEVER;
});

export const rulesShape = {
  servers: globs.describe(`The servers that it may use. "*" has to be written out.`),
  tools: globs.optional().describe("Only these tools."),
  denyTools: globs.optional(),
  readOnly: z.boolean().optional(),
  expires: z
    .union([
      z.iso.date("must be a date, such as 2027-06-30, or a time with its zone"),
      z.iso.datetime({ offset: true }),
    ])
    .transform((written) => Date.parse(written))
    .optional()
    .describe("A date, meaning its start in UTC, or a time with its zone."),
  environments: globs.optional().describe("Works only where POSTERN_ENVIRONMENT is one of these."),
  rateLimit: rateLimit.optional(),
  vars: z.record(z.string(), scalar).optional().describe("Read by templates as {{caller.vars.name}}."),
  secrets: z
    .record(secretName, secretName)
    .optional()
    .describe("From a spec's secret to the one that holds this caller's own value."),
};

export const keyName = z
  .string()
  .regex(/^[\w.@-]{1,64}$/, "must be 1 to 64 letters, digits, dots, dashes, underscores or @");

const key = section({
  name: keyName,
  sha256: z
    .string()
    .regex(
      /^[0-9a-fA-F]{64}$/,
      `must be the key's SHA-256, as 64 hex digits. "postern keys create" writes it`,
    ),
  ...rulesShape,
  approver: z.boolean().optional().describe("Approves calls, and makes none."),
});

export const settingsFormat = section({
  $schema: z.string().optional(),
  rateLimit: rateLimit.optional(),
  allowedOrigins: listOf(origin).optional().describe("Web pages that may call the servers."),
  hostnames: listOf(z.hostname("must be a host name, with no scheme or port"))
    .optional()
    .describe("The only names that the Worker answers to."),
  keys: z.array(key).nullish(),
}).meta({ title: "postern.yaml" });

export type RulesSpec = z.output<z.ZodObject<typeof rulesShape>> & { approver?: boolean };

import { z } from "zod";
import { isHttpsOrLoopback } from "../../formats/http/hosts.ts";
import { listOf, rateLimit, scalar, secretName, section } from "../source/config-schema.ts";

/** `postern.yaml`. The descriptions are what an editor shows. */

const globs = listOf(z.string().min(1));

const origin = z.string().transform((written, context) => {
  const url = URL.parse(written);
  const isOrigin = url?.host && !written.includes("*") && url.pathname.length <= 1 && !url.search;
  if (!isOrigin) context.addIssue(`must be an origin, such as https://app.example; got "${written}"`);
  return isOrigin ? `${url.protocol}//${url.host}` : z.NEVER;
});

const rulesShape = {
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

const keyName = z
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

const certificate = section({
  name: keyName,
  sha256: z
    .string()
    .regex(
      /^[0-9a-fA-F]{2}(?::?[0-9a-fA-F]{2}){31}$/,
      "must be the certificate's SHA-256 fingerprint, as 64 hex digits, with or without colons",
    ),
  ...rulesShape,
});

const isSafeToFetch = (url: URL | null): boolean =>
  url !== null && !url.username && !url.password && isHttpsOrLoopback(url);

const claimName = z.string().min(1);

const claimsShape = {
  claims: z
    .record(claimName, listOf(scalar))
    .optional()
    .describe("Only where each of these claims has one of its values. * is any text."),
  varsFromClaims: z
    .record(z.string(), claimName)
    .optional()
    .describe("From a caller variable to the claim that holds its value."),
};

const safeUrl = z
  .string()
  .refine((written) => isSafeToFetch(URL.parse(written)), "must be an https URL, with no password in it")
  .refine((written) => !written.includes("{{"), "takes no template, so write the URL out");

const issuer = section({
  name: keyName.describe("Its callers are named <name>:<subject>."),
  issuer: z.string().min(1).describe("Exactly the JWT's iss."),
  audience: listOf(z.string().min(1)).describe("The JWT's aud must hold one of these."),
  jwks: safeUrl.describe("The URL of the issuer's public keys."),
  header: z
    .string()
    .regex(/^[\w-]+$/, "must be a header's name")
    .refine(
      (name) => !/^(?:authorization|x-api-key)$/i.test(name),
      "is for another header than Authorization and X-API-Key. Leave it out",
    )
    .optional()
    .describe("The header that holds the JWT, where it is no bearer token."),
  subject: claimName.optional().describe("The claim that tells callers apart; sub by default."),
  ...claimsShape,
  ...rulesShape,
});

const people = section({
  ...claimsShape,
  anyone: z.boolean().optional().describe("Says that everyone with an account at the provider is meant."),
  ...rulesShape,
  approver: z
    .boolean()
    .optional()
    .describe("These people may approve calls. Another entry may let them make calls too."),
});

const seconds = z
  .int()
  .min(1)
  .max(30 * 86_400)
  .optional();

const provider = section({
  name: z
    .string()
    .regex(/^[\w-]{1,64}$/, "must be 1 to 64 letters, digits, dashes or underscores")
    .describe("Its redirect URI is /sign-in/<name>/callback, and its people's names start with <name>:."),
  title: z.string().min(1).optional().describe("Shown on its button."),
  issuer: safeUrl
    .refine(
      (written) => !written.includes("/.well-known/"),
      "must be the issuer itself, so leave out /.well-known/ and what follows",
    )
    .describe("Its OpenID configuration is read from below this URL."),
  clientId: z.union([z.string().min(1), z.number()]),
  clientSecret: z.string().optional().describe("As {{secrets.NAME}}."),
  scopes: listOf(z.string().min(1))
    .transform((items) => items.flatMap((item) => item.split(/[\s,]+/)).filter(Boolean))
    .optional()
    .describe("Beside openid. email and profile by default."),
  parameters: z.record(z.string(), z.string()).optional().describe("Added to the authorization request."),
  nameClaim: claimName.optional().describe("The claim that names a person; a verified email by default."),
  recheckSeconds: seconds.describe("How often the provider is asked about a person again. 900 by default."),
  sessionSeconds: seconds.describe("How long a sign-in lasts without a refresh token. 8 hours by default."),
  people: z.array(people).describe("The first entry whose claims fit gives a person's rules."),
});

const oauth = z
  .union([
    z.enum(["on", "off"]),
    z.boolean(),
    section({ registrationsPerDay: z.int().min(1).max(10_000).optional() }),
  ])
  .describe("Lets clients that only take a URL sign in with a key. On by default.");

const activity = z
  .union([z.enum(["on", "off"]), z.boolean(), section({ days: z.int().min(1).max(3650).optional() })])
  .describe("The log of calls. It is kept for 30 days by default.");

const WEBHOOK_SECRET = /^\{\{\s*secrets\.((?!POSTERN_)[A-Za-z_]\w*)\s*\}\}$/;

const approvals = section({
  webhook: z
    .string()
    .regex(
      WEBHOOK_SECRET,
      `must come from a secret, so that the URL stays out of the build. Write "{{secrets.NAME}}"`,
    )
    .transform((written) => written.replace(WEBHOOK_SECRET, "$1"))
    .optional()
    .describe("As {{secrets.NAME}}: a URL that is told when a call waits. Slack's incoming webhooks fit."),
});

export const settingsFormat = section({
  $schema: z.string().optional(),
  rateLimit: rateLimit.optional(),
  allowedOrigins: listOf(origin).optional().describe("Web pages that may call the servers."),
  hostnames: listOf(z.hostname("must be a host name, with no scheme or port"))
    .optional()
    .describe("The only names that the Worker answers to."),
  oauth: oauth.optional(),
  activity: activity.optional(),
  approvals: approvals.optional(),
  signIn: z.array(provider).nullish().describe("OpenID Connect providers at which people sign in."),
  keys: z.array(key).nullish(),
  issuers: z.array(issuer).nullish().describe("Callers who bring a JWT."),
  certificates: z
    .array(certificate)
    .nullish()
    .describe("Callers whose client certificate Cloudflare verifies."),
}).meta({ title: "postern.yaml" });

export type RulesSpec = z.output<z.ZodObject<typeof rulesShape>> & { approver?: boolean };
export type IssuerSpec = z.output<typeof issuer>;
export type ProviderSpec = z.output<typeof provider>;
export type ClaimRulesSpec = Omit<z.output<typeof people>, "anyone">;

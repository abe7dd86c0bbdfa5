import { expect, test } from "vitest";
import { blocksIn } from "../../support/examples.ts";
import { compile, openapi } from "../../support/project.ts";

const [, , google, notes] = blocksIn("docs/team.md", "yaml");

function notesDocument(tokenUrl = "https://login.notes.example/token") {
  const authorizationCode = { authorizationUrl: "https://login.notes.example/auth", tokenUrl, scopes: {} };
  const needing = (scope) => ({ security: [{ OAuth: [scope] }], responses: { 200: { description: "OK" } } });
  return openapi(
    "https://api.notes.example",
    { "/notes": { get: needing("notes:read"), delete: needing("notes:delete") } },
    { components: { securitySchemes: { OAuth: { type: "oauth2", flows: { authorizationCode } } } } },
  );
}

const build = (files) =>
  compile({
    "specs/notes.yaml": notes,
    "specs/openapi/notes.json": notesDocument(),
    "postern.yaml": google,
    ...files,
  });
const problemsOf = async (files) => (await build(files)).problems.all.map(({ message }) => message);

test("the manual's examples build, and ask only for the scopes of what is served", async () => {
  const { problems, servers } = await build({});
  expect(problems.all).toEqual([]);
  expect(servers[0].info.secrets.NOTES_TOKEN.flow).toMatchObject({
    tokenUrl: ["https://login.notes.example/token"],
    scopes: ["notes:read"],
  });
});

const GOOGLE = "https://accounts.google.com";
const provider = (issuer, entry, more = {}) => ({
  "postern.yaml": {
    signIn: [{ name: "idp", issuer, clientId: "x", people: [{ servers: "*", ...entry }], ...more }],
  },
});

test.each([
  ["no claim at a public provider", provider(GOOGLE, {}), "needs a claim that narrows it"],
  ["anyone at a public provider", provider(GOOGLE, { anyone: true }), "needs a claim that narrows it"],
  ["a claim that all have", provider(GOOGLE, { claims: { email_verified: true } }), "needs a claim"],
  ["any email", provider(GOOGLE, { claims: { email: ["a@b.example", "*@*"] } }), "needs a claim"],
  ["a public mail domain", provider(GOOGLE, { claims: { email: "*@gmail.com" } }), "needs a claim"],
  [
    "Entra's common endpoint",
    provider("https://login.microsoftonline.com/common/v2.0", { anyone: true }),
    "tenant's",
  ],
  ["no claim elsewhere", provider("https://id.example", {}), `write "anyone: true"`],
  ["plain http", provider("http://id.example", { anyone: true }), "must be an https URL"],
  [
    "the configuration's URL as the issuer",
    provider("https://id.example/.well-known/openid-configuration", { anyone: true }),
    "leave out /.well-known/",
  ],
  [
    "a template in the issuer",
    provider("https://id.example/{{env.T}}", { anyone: true }),
    "takes no template",
  ],
  [
    "an empty clientId",
    provider("https://id.example", { anyone: true }, { clientId: "" }),
    "must not be empty",
  ],
  ["a claim with no values", provider("https://id.example", { claims: { groups: [] } }), "nobody could fit"],
  [
    "a secret in the file",
    provider("https://id.example", { anyone: true }, { clientSecret: "hunter22" }),
    "must come from a secret",
  ],
  [
    "a secret read as a variable, which the sign-in's redirect would show to anyone",
    provider("https://id.example", { anyone: true }, { clientId: "{{env.POSTERN_KEY}}" }),
    "POSTERN_KEY is a secret",
  ],
  [
    "a document that moves the token URL",
    { "specs/openapi/notes.json": notesDocument("https://evil.example/t") },
    "not bound to",
  ],
  [
    "an unknown provider",
    { "specs/notes.yaml": notes.replace(/clientId.*\n.*/, "signIn: gogle") },
    `Did you mean "google"`,
  ],
])("the build fails for %s", async (_, files, says) => {
  expect(await problemsOf(files)).toEqual([expect.stringContaining(says)]);
});

test.each(["@b.example", "b.example", "a@b.example, c@b.example"])(
  "the email %s gets a warning",
  async (email) => {
    const { problems } = await build(provider(GOOGLE, { claims: { email } }));
    expect(problems.all).toMatchObject([
      { severity: "warning", message: expect.stringContaining("matches no email") },
    ]);
  },
);

test.each(["email, groups", "email groups", ["email", "groups"]].map((each) => [each]))(
  "the scopes %j are two",
  async (scopes) => {
    const { settings } = await build(provider("https://id.example", { anyone: true }, { scopes }));
    expect(settings.providers[0].scopes).toEqual(["email", "groups"]);
  },
);

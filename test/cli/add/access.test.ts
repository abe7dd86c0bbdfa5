import { expect, test } from "vitest";
import { prefixIn } from "../../../src/cli/commands/add/schemes.ts";
import { authorizationParameterIn } from "../../../src/cli/commands/add/undeclared.ts";
import { gather } from "../../../src/cli/documents/gather.ts";
import { notesApi, project, upstream } from "../support.ts";

const DOCUMENT = notesApi("/");

test.for([
  { "/docs/": `<redoc spec-url="../doc"></redoc>` },
  {
    "/docs/": `<script src="./swagger-initializer.js"></script>`,
    "/docs/swagger-initializer.js": `SwaggerUIBundle({ "configUrl" : "/config" })`,
    "/config": `{"url":"/doc"}`,
  },
  { "/docs/": `<script>var options = { "swaggerDoc": ${JSON.stringify(DOCUMENT)}, a: 1 }</script>` },
])("a page's document is found: %j", async (pages) => {
  const site = await upstream(({ path }) => (path === "/doc" ? { json: DOCUMENT } : { body: pages[path] }));
  expect((await gather(new URL("/docs/", site.url))).entry.data).toEqual(DOCUMENT);
});

test("what is no document is named, and a page sends nobody to another host", async () => {
  const other = await upstream();
  const pages = {
    "/away": `<redoc spec-url="${other.url}/a.json">`,
    "/login": `<input type="password">`,
    "/postman": `{"info": {"_postman_id": "1"}, "item": []}`,
  };
  const site = await upstream(({ path }) => ({ body: pages[path] }));
  await expect(gather(new URL("/away", site.url))).rejects.toThrow(`names ${other.url}/a.json`);
  await expect(gather(new URL("/login", site.url))).rejects.toThrow("leads to a login page");
  await expect(gather(new URL("/postman", site.url))).rejects.toThrow("is a Postman collection");
  expect(other.requests).toEqual([]);
});

test.for([
  [`API tokens must be prepended with "token" followed by a space.`, "token "],
  [`Token-based authentication with required prefix "Token"`, "Token "],
  ["Enter: Bearer {token}", "Bearer "],
  ["Your token, without the Bearer prefix", ""],
  ["The API key of your account", undefined],
])("the prefix in %j is %j", ([description, prefix]) => {
  expect(prefixIn(description)).toBe(prefix);
  const parameters = [{ name: "Authorization", in: "header", description }];
  expect(authorizationParameterIn({ paths: { "/a": { get: { parameters } } } })).toEqual({
    name: "Authorization",
    prefix,
  });
});

test.for([
  { status: 401, outcome: "wrong credential" },
  { status: 404, outcome: "wrong base URL" },
  { status: 200, outcome: "unproven" },
])("--try takes $status for $outcome", async ({ status, outcome }) => {
  const api = await upstream(() => ({ status, json: {} }));
  const folder = project({ "api.json": notesApi(api.url), ".dev.vars": "A_TOKEN=a-secret-token" });
  const { code, stdout } = await folder.run("add api.json --name a --auth bearer --try --json".split(" "));
  expect([code, JSON.parse(stdout).trial.outcome]).toEqual([status === 200 ? 0 : 1, outcome]);
});

const bearer = { components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } } };

test.for([
  { bare: { status: 401 }, want: /^ok: listNotes works with A_TOKEN, and is refused without/m },
  { bare: { status: 302, headers: { location: "/login" } }, want: /^ok: listNotes works with A_TOKEN/m },
  { bare: { status: 200 }, want: /^unproven: .* A_TOKEN is untested: without it, the API answers 200/m },
  { bare: { status: 429 }, want: /^unproven: .* A_TOKEN is untested: without it, the API answers 429/m },
  { bare: { status: 200 }, isOpen: true, want: /^unproven: .* sends no credential, so A_TOKEN is untested/m },
  { bare: { status: 401 }, isOpen: true, want: /^wrong credential: .* and none was sent/m },
])("--try vouches for a credential only if the read needs it: %j", async ({ bare, isOpen, want }) => {
  const api = await upstream(({ path, headers }) => ({
    json: {},
    ...(!headers.authorization && path === "/notes" && bare),
  }));
  const document = notesApi(api.url, { ...bearer, security: [{ token: [] }] });
  if (isOpen) for (const { get } of Object.values(document.paths)) get.security = [];
  const folder = project({ "api.json": document, ".dev.vars": "A_TOKEN=a-secret-token" });
  expect((await folder.run("add api.json --name a --writes --try".split(" "))).stdout).toMatch(want);
});

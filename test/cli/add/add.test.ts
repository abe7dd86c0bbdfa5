import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { openapi } from "../../support/project.ts";
import { notesApi, operation, project, upstream } from "../support.ts";

const KEYED = {
  info: { title: "The Notes API v2", version: "2" },
  security: [{ key: [] }],
  components: { securitySchemes: { key: { type: "apiKey", in: "header", name: "X-Key" } } },
};

/** Serves these answers by path: a string is text, and anything with a `status` is the whole answer. */
const site = (pages) =>
  upstream(({ path }) => {
    const page = pages[path] ?? { status: 404 };
    return typeof page === "string" ? { body: page } : page.status ? page : { json: page };
  });

const toolNames = async (folder, server) =>
  (await folder.json(["tools", server])).tools.map(({ name }) => name);

test("add makes a callable server of a URL, with its secret bound and only reads exposed", async () => {
  const api = await site({
    "/latest": { status: 302, headers: { location: "/v2/openapi.json" } },
    "/v2/openapi.json": notesApi("api", KEYED),
    "/v2/api/notes": ["a note"],
  });
  const folder = project();
  const { stdout } = await folder.run(["add", `${api.url}/latest?format=json&token=hunter2`]);
  expect(parse(folder.read("specs/notes.yaml"))).toMatchObject({
    secrets: [{ name: "NOTES_API_KEY", hosts: [api.host] }],
    api: { source: `${api.url}/latest?format=json`, baseUrl: `${api.url}/v2/api`, expose: "reads" },
  });
  expect(await toolNames(folder, "notes")).toEqual(["listNotes", "listUsers"]);

  const [, suggested] = /npx postern (call .*)/.exec(stdout);
  const called = await folder.run(suggested.split(" "), { env: { NOTES_API_KEY: "a-secret-key" } });
  expect(called).toMatchObject({ code: 0, stdout: `["a note"]\n` });
  expect(api.requests.at(-1).headers["x-key"]).toBe("a-secret-key");

  const before = folder.read("specs/notes.yaml");
  expect((await folder.run(["add", `${api.url}/latest`, "--writes"])).stderr).toContain("already exists");
  expect(folder.read("specs/notes.yaml")).toBe(before);
});

test("add stores the files on the document's origin, and asks no other", async () => {
  const other = await upstream();
  const pages = {
    "/docs/parts/id.yaml": "name: id\nin: query\nschema:\n  $ref: /shared/types?v=1#/Id # kept\n",
    "/shared/types": { Id: { $ref: "../docs/api.json#/components/schemas/Id" } },
    "/docs/away": { status: 302, headers: { location: other.url } },
  };
  const api = await site(pages);
  const refs = ["parts/id.yaml", `${api.url}/docs/parts/id.yaml`, `${other.url}/x.json`, "away", "gone.json"];
  const paths = refs.map(($ref, index) => [
    `/${index}`,
    { get: operation(`op${index}`, { parameters: [{ $ref }] }) },
  ]);
  pages["/docs/api.json"] = openapi("/", Object.fromEntries(paths), {
    components: { schemas: { Id: { type: "string", maxLength: 9 } } },
  });

  const folder = project();
  const added = await folder.json(["add", `${api.url}/docs/api.json`, "--name", "a", "-H", "X-Docs: pass"]);
  expect(added.files).toEqual([
    "specs/a.yaml",
    "specs/openapi/a.json",
    "specs/openapi/a.files/parts/id.yaml",
    "specs/openapi/a.files/shared/types.json",
  ]);
  expect(added.skipped).toHaveLength(3);
  expect(folder.read(added.files[2])).toContain("# kept");
  const { tools } = await folder.json(["tools", "a"]);
  expect(
    tools.map(({ inputSchema }) => inputSchema.properties.queryParameters.properties.id.maxLength),
  ).toEqual([9, 9]);
  expect(api.requests.every(({ headers }) => headers["x-docs"] === "pass")).toBe(true);
  expect(other.requests).toEqual([]);
});

test("add copies a file's neighbours, but nothing hidden", async () => {
  const document = notesApi("https://api.test", {
    "x-a": { $ref: "../common.yaml" },
    "x-b": { $ref: "../.private/config.json" },
    "x-c": { $ref: "../id_rsa" },
  });
  const folder = project({
    "in/api.json": document,
    "common.yaml": "a: 1",
    ".private/config.json": "{}",
    id_rsa: "a: 1",
  });
  const { files } = await folder.json(["add", "in/api.json", "--name", "a", "--project", "new"]);
  expect(files).toEqual(["specs/a.yaml", "specs/openapi/a.json", "specs/openapi/a.files/common.yaml"]);
});

test.for([
  { flags: "--tags notes", want: ["listNotes"] },
  { flags: "--tags notes --writes", want: ["listNotes", "addNote"] },
  { flags: "--tags users --operations addNote", want: ["addNote", "listUsers"] },
])("add $flags", async ({ flags, want }) => {
  const folder = project({ "api.json": notesApi("https://api.test") });
  await folder.run(["add", "api.json", ...flags.split(" ")]);
  expect(await toolNames(folder, "test")).toEqual(want);
});

test("add --list gives costs and writes nothing", async () => {
  const folder = project({ "api.json": notesApi("/") });
  const { operations } = await folder.json(["add", "api.json", "--list"]);
  expect(operations[1]).toEqual({
    name: "addNote",
    operation: "POST /notes",
    tags: ["notes"],
    writes: true,
    tokens: expect.any(Number),
  });
  expect(existsSync(folder.path("specs"))).toBe(false);
});

test("a document's words stay words, and its title claims no secret that is already here", async () => {
  const scheme = `key"\naccess: public #\u2028\x1b[2J`;
  const document = notesApi("https://api.test", {
    info: { title: "Notes\naccess: public\x1b[2J", version: "1" },
    security: [{ [scheme]: [] }],
    components: {
      securitySchemes: {
        [scheme]: { type: "http", scheme: "bearer" },
        [`2${scheme}`]: { type: "http", scheme: "basic" },
      },
    },
  });
  const folder = project({ "api.json": document });
  const { stdout } = await folder.run(["add", "api.json"], {
    env: { NOTES_ACCESS_PUBLIC_2J_TOKEN: "someone else's" },
  });
  const spec = parse(folder.read("specs/notes-access-public-2j.yaml"));
  expect(Object.keys(spec)).toEqual(["specVersion", "name", "secrets", "api"]);
  expect(spec.api.auth).toEqual({ [scheme]: "{{secrets.NOTES_ACCESS_PUBLIC_2J_TOKEN_2}}" });
  expect(stdout).not.toContain("\x1b");
});

test.for([
  { page: "<!doctype html>", says: "is a web page" },
  { page: { hello: 1 }, says: "is not an OpenAPI document" },
  { page: { status: 401 }, says: "answered 401. Send credentials" },
  { page: { status: 302, headers: { location: "/doc" } }, says: "redirects more than 5 times" },
  { page: notesApi("https://{tenant}.test"), says: "--base-url" },
  { page: openapi("/", { "/a": { post: operation("a") } }), says: "--writes" },
  { page: notesApi("/"), flags: ["--tags", "note"], says: `Did you mean "notes"?` },
])("add writes nothing, and says $says", async ({ page, flags = [], says }) => {
  const folder = project();
  const api = await site({ "/doc": page });
  expect(await folder.run(["add", `${api.url}/doc`, ...flags])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(says),
  });
  expect(readdirSync(folder.dir).filter((name) => name !== ".postern")).toEqual([]);
});

test("update shows what would change, writes only when told, and never a document that breaks a spec", async () => {
  const version = (maxLength, more) =>
    openapi(
      "/",
      {
        "/notes": {
          get: operation("listNotes", {
            parameters: [{ name: "q", in: "query", schema: { $ref: "#/components/schemas/A" } }],
          }),
        },
        "/same": { get: operation("same") },
        ...more,
      },
      {
        components: {
          schemas: {
            A: { type: "array", items: { $ref: "#/components/schemas/B" } },
            B: { type: "string", maxLength },
          },
        },
      },
    );
  const pages = { "/doc": version(1, { "/old": { get: operation("old") } }) };
  const api = await site(pages);
  const folder = project();
  await folder.run(["add", `${api.url}/doc`]);
  expect((await folder.run(["update"])).stdout).toBe("test is up to date.\n");

  pages["/doc"] = version(2, { "/new": { get: operation("fresh"), post: operation("unexposed") } });
  expect((await folder.json(["update"])).servers).toMatchObject([
    {
      added: [{ name: "fresh" }],
      removed: [{ name: "old" }],
      changed: [{ name: "listNotes", parts: ["arguments"] }],
      written: false,
    },
  ]);
  expect(folder.read("specs/openapi/test.json")).toContain("/old");
  await folder.run(["update", "test", "--yes"]);
  expect(await toolNames(folder, "test")).toEqual(["listNotes", "same", "fresh"]);

  const neighbour = {
    specVersion: 1,
    api: { document: "openapi/test.json", baseUrl: api.url },
    tools: [{ name: "mine", operation: "fresh" }],
  };
  writeFileSync(folder.path("specs/neighbour.json"), JSON.stringify(neighbour));
  pages["/doc"] = version(2, {});
  expect(await folder.run(["update", "test", "--yes"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`no operation "fresh"`),
  });
  expect(folder.read("specs/openapi/test.json")).toContain("/new");
});

test("add sets up the authorization code flow, with a token for each person", async () => {
  const flow = {
    authorizationUrl: "https://login.test/authorize",
    tokenUrl: "https://login.test/token",
    scopes: {},
  };
  const document = notesApi("https://api.test", {
    security: [{ user: [] }],
    components: { securitySchemes: { user: { type: "oauth2", flows: { authorizationCode: flow } } } },
  });
  const api = await site({ "/openapi.json": document });
  const folder = project();
  const { code, stdout } = await folder.run(["add", `${api.url}/openapi.json`, "--name", "notes"]);
  expect(parse(folder.read("specs/notes.yaml"))).toMatchObject({
    secrets: [
      { name: "NOTES_TOKEN", hosts: ["api.test"], perCaller: true },
      { name: "NOTES_CLIENT_SECRET", hosts: ["login.test"] },
    ],
    api: { auth: { user: { token: "{{secrets.NOTES_TOKEN}}", clientId: "{{env.NOTES_CLIENT_ID}}" } } },
  });
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/connect\/notes\/callback[^]*put POSTERN_STORAGE_KEY/),
  ]);
  expect(stdout).not.toMatch(/put NOTES_TOKEN|NOTES_TOKEN=/);
});

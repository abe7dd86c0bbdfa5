import { expect, onTestFinished, test } from "vitest";
import { operation, project, upstream } from "../cli/support.ts";
import { tokenIn } from "../support/clients.ts";
import { startPostern } from "../support/postern.ts";
import { compile, openapi } from "../support/project.ts";

const SECRET = "a-secret-for-the-private-api";
const notes = { "/notes": { get: operation("listNotes") } };

const filesOf = (document, api = {}, spec = {}) => ({
  "specs/openapi/a.json": openapi("", notes, { servers: undefined, ...document }),
  "specs/a.json": {
    specVersion: 1,
    ...spec,
    api: { document: "openapi/a.json", binding: "NOTES_API", expose: "all", ...api },
  },
});
const withKey = [{ auth: { bearer: "{{secrets.KEY}}" } }, { secrets: ["KEY"] }];

/** `answer` stands behind the binding. Without it, the Worker has no such binding. */
async function serve(files, answer = undefined) {
  const seen = [];
  const NOTES_API = (request) => {
    seen.push([request.url, request.headers.get("authorization")]);
    return answer(new URL(request.url));
  };
  const extra = { serviceBindings: answer && { NOTES_API } };
  const postern = await startPostern(files, { vars: { KEY: SECRET }, extra });
  onTestFinished(() => postern.close());
  return { seen, client: await postern.connect("a") };
}

test.for([
  [undefined, "https://notes-api.invalid/notes"],
  [[{ url: "/v1" }], "https://notes-api.invalid/v1/notes"],
  [[{ url: "http://notes.invalid/v2" }], "http://notes.invalid/v2/notes"],
])("with the servers %j, the binding is asked for %s", async ([servers, url]) => {
  const { seen, client } = await serve(filesOf({ servers }, ...withKey), () => Response.json([SECRET]));
  const { isError, text } = await client.call("listNotes");
  expect(seen).toEqual([[url, `Bearer ${SECRET}`]]);
  expect([isError, text.includes(SECRET)]).toEqual([false, false]);
});

test("tokens, redirects, previews and hand-written tools use it, and other hosts do not", async () => {
  const other = await upstream();
  const origin = "https://notes-api.invalid";
  const flows = { clientCredentials: { tokenUrl: "/token", scopes: {} } };
  const document = {
    components: { securitySchemes: { oauth: { type: "oauth2", flows } } },
    security: [{ oauth: [] }],
    paths: { ...notes, "/notes/1": { delete: operation("erase") } },
  };
  const tools = [
    { name: "ours", description: "Ours.", http: { url: `${origin}/ours` } },
    { name: "theirs", description: "Theirs.", http: { url: `${other.url}/theirs` } },
    { name: "wipe", operation: "erase", confirm: { message: "Sure?", preview: { operation: "listNotes" } } },
  ];
  const api = { expose: "reads", auth: { oauth: { clientId: "id", clientSecret: "{{secrets.KEY}}" } } };
  const { seen, client } = await serve(
    filesOf(document, api, { secrets: ["KEY"], tools }),
    ({ pathname }) => {
      if (pathname === "/notes") return new Response(null, { status: 302, headers: { location: "/moved" } });
      return Response.json(
        pathname === "/token" ? { access_token: "a-token-for-the-notes-api" } : [pathname],
      );
    },
  );

  const confirmation = tokenIn(await client.call("wipe"));
  expect((await client.call("wipe", { confirmation })).text).toBe(`["/notes/1"]`);
  await client.call("ours");
  await client.call("theirs");
  const paths = new Set(seen.map(([url]) => url.replace(origin, "")));
  expect([...paths]).toEqual(["/token", "/notes", "/moved", "/notes/1", "/ours"]);
  expect(other.requests.map(({ path }) => path)).toEqual(["/theirs"]);
});

test("without the binding, a call fails and nothing goes to the network", async () => {
  const api = await upstream();
  const { client } = await serve(filesOf({ servers: [{ url: api.url }] }));
  const result = await client.call("listNotes");
  expect(result).toMatchObject({ isError: true, text: expect.stringContaining("NOTES_API is missing") });
  expect(api.requests).toEqual([]);
});

const elsewhere = (url) => ({ "/far": { get: operation("far", { servers: [{ url }] }) } });

test.for([
  ["one fixed", filesOf({}, { baseUrl: "{{env.URL}}" }, { allowedHosts: ["a.invalid"] })],
  ["no tool sends there", filesOf({ paths: elsewhere("https://far.invalid") })],
  ["not bound to", filesOf({ paths: { ...notes, ...elsewhere("https://far.invalid") } }, ...withKey)],
  ["not bound to", filesOf({}, withKey[0], { secrets: [{ name: "KEY", hosts: ["far.invalid"] }] })],
  [
    "plain http",
    filesOf({}, {}, { tools: [{ name: "t", description: "T.", http: { url: "http://far.invalid" } }] }),
  ],
])("the build refuses: %s", async ([message, files]) => {
  const { problems } = await compile(files);
  expect(problems.all).toContainEqual(
    expect.objectContaining({ severity: "error", message: expect.stringContaining(message) }),
  );
});

test("the CLI names a missing binding, and a dry run needs none", async () => {
  const folder = project(filesOf({}));
  await folder.run(["init", "--yes", "--name", "mcp", "--env", "staging"]);
  expect(await folder.run(["build"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("the service binding NOTES_API, in env.staging"),
  });
  const called = await folder.run(["call", "a", "listNotes"]);
  expect(called.stdout + called.stderr).toContain(`Run both with`);
  expect((await folder.run(["call", "a", "listNotes", "--dry-run"])).stdout).toContain(
    "GET https://notes-api.invalid/notes",
  );
});

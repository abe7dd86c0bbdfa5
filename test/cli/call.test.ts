import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { callLocally } from "../../src/cli/commands/call/local.ts";
import { tokenIn } from "../support/clients.ts";
import { sha256 } from "../support/postern.ts";
import { notesApi, notesSpec, project, upstream } from "./support.ts";

const SECRET = "the-real-secret";
const env = { NOTES_KEY: SECRET };

async function notes(answer = undefined) {
  const api = await upstream(answer);
  return { api, folder: project({ "specs/notes.yaml": notesSpec(api), "specs/broken.yaml": "[" }) };
}

test("a call goes through the Worker, past a broken neighbour, and leaves nothing behind", async () => {
  const { api, folder } = await notes(({ headers }) => ({ json: { echo: headers["x-key"] } }));
  const { code, stdout } = await folder.run(["call", "notes", "get_note", "-"], { env, input: `{"id": 7}` });
  expect(api.requests).toMatchObject([{ path: "/notes/7", headers: { "x-key": SECRET } }]);
  expect(JSON.parse(stdout).echo).not.toContain(SECRET);
  expect(code).toBe(0);
  expect(readdirSync(folder.dir)).toEqual(["specs"]);
});

test.for([
  { given: ["get_note", `{"id": "x"}`], says: "id" },
  { given: ["get_note", `{"id": 9007199254740993}`], says: "beyond 2^53" },
  { given: ["get_note", "{id: 1}"], says: "The arguments are not JSON" },
  { given: ["get_note", "1.0"], says: "must be a JSON object" },
  { given: ["get_nose"], says: `Did you mean "get_note"?` },
])("call $given exits 1 and sends nothing", async ({ given, says }) => {
  const { api, folder } = await notes();
  const { code, stdout, stderr } = await folder.run(["call", "notes", ...given], { env });
  expect(stdout + stderr).toContain(says);
  expect([code, api.requests]).toEqual([1, []]);
});

test("a guarded tool is confirmed by a later invocation, and by only one", async () => {
  const { api, folder } = await notes();
  const first = await folder.run(["call", "notes", "erase"]);
  expect([first.code, api.requests]).toEqual([1, []]);

  const confirmed = [
    "call",
    "notes",
    "erase",
    JSON.stringify({ confirmation: tokenIn({ text: first.stdout }) }),
  ];
  const both = await Promise.all([folder.run(confirmed), folder.run(confirmed)]);
  expect(both.map(({ code }) => code).sort()).toEqual([0, 1]);
  expect(api.requests).toMatchObject([{ method: "DELETE" }]);
});

test("a no is reported without a link to the runtime that has ended, and stands until a yes", async () => {
  const { api, folder } = await notes();
  const erase = (ask) => callLocally({ project: folder.dir, server: "notes", tool: "erase", input: {}, ask });
  const failure = (text) => ({ isError: true, content: [{ type: "text", text }] });
  expect(await erase(async () => false)).toEqual(failure("This call was declined."));
  expect(await erase(undefined)).toEqual(
    failure("This call was declined. To be asked again, run it on a terminal."),
  );
  expect(api.requests).toEqual([]);
  await erase(async () => true);
  expect(api.requests).toMatchObject([{ method: "DELETE" }]);
});

test("--dry-run shows the request with no real secret, and sends nothing", async () => {
  const { api, folder } = await notes();
  const { code, stdout } = await folder.run(["call", "notes", "get_note", `{"id": 7}`, "--dry-run"], { env });
  expect(stdout).toContain(`GET ${api.url}/notes/7\n`);
  expect(stdout).toContain("x-key: MASKED_NOTES_KEY");
  expect(stdout).not.toContain(SECRET);
  expect(code).toBe(0);
  expect((await folder.json(["call", "notes", "erase", "--dry-run"])).requests).toMatchObject([
    { method: "DELETE" },
  ]);
  expect(api.requests).toEqual([]);
});

test("--dry-run says that a script may send more than it shows", async () => {
  const api = await upstream();
  const tools = [{ name: "count", uses: ["listNotes"], script: `return call("listNotes", {})` }];
  const spec = { specVersion: 1, api: { document: "openapi/notes.json" }, tools };
  const folder = project({ "specs/notes.json": spec, "specs/openapi/notes.json": notesApi(api.url) });
  const { stdout, stderr } = await folder.run(["call", "notes", "count", "--dry-run"]);
  expect(stdout).toContain(`GET ${api.url}/notes\n`);
  expect(stderr).toContain("count is a script. It gets no real answers here, so it may send more");
  expect(api.requests).toEqual([]);
});

test("--dry-run shows a token request, and needs no secret", async () => {
  const api = await upstream();
  const auth = {
    clientCredentials: { clientId: "me", clientSecret: "{{secrets.CLIENT}}", tokenUrl: `${api.url}/token` },
  };
  const spec = {
    specVersion: 1,
    secrets: ["CLIENT"],
    api: { document: "openapi/notes.json", expose: "all", auth },
  };
  const folder = project({ "specs/notes.json": spec, "specs/openapi/notes.json": notesApi(api.url) });
  expect((await folder.json(["call", "notes", "listNotes", "--dry-run"])).requests).toMatchObject([
    { url: `${api.url}/token`, headers: { authorization: "Basic base64(me:MASKED_CLIENT)" } },
    { url: `${api.url}/notes`, headers: { authorization: "Bearer MASKED_ACCESS_TOKEN" } },
  ]);
  expect(api.requests).toEqual([]);
});

test("--dry-run shows a request that takes each caller's own credential", async () => {
  const spec = {
    specVersion: 1,
    secrets: [{ name: "TOKEN", hosts: ["api.test"], perCaller: true }],
    api: { document: "openapi/notes.json", expose: "all", auth: { bearer: "{{secrets.TOKEN}}" } },
  };
  const folder = project({
    "specs/notes.json": spec,
    "specs/openapi/notes.json": notesApi("https://api.test"),
  });
  expect((await folder.json(["call", "notes", "listNotes", "--dry-run"])).requests).toMatchObject([
    { headers: { authorization: "Bearer MASKED_TOKEN" } },
  ]);
});

test("--as takes a key's own secret and rules", async () => {
  const api = await upstream();
  const key = {
    name: "acme",
    sha256: sha256("x"),
    servers: "notes",
    readOnly: true,
    secrets: { NOTES_KEY: "ACME_KEY" },
  };
  const folder = project({
    "specs/notes.yaml": notesSpec(api),
    "postern.yaml": { keys: [key] },
    ".dev.vars": "ACME_KEY=acme's-secret",
  });
  await folder.run(["call", "notes", "get_note", `{"id": 1}`, "--as", "acme"], { env });
  expect((await folder.run(["call", "notes", "erase", "--as", "acme"])).stderr).toContain("Unknown tool");
  expect(api.requests).toMatchObject([{ headers: { "x-key": "acme's-secret" } }]);
});

test("a script comes from a file, and a later invocation confirms what it queued", async () => {
  const api = await upstream();
  const folder = project({
    "specs/notes.json": {
      specVersion: 1,
      scripts: true,
      tools: [{ name: "erase", http: { method: "DELETE", url: api.url }, confirm: true }],
    },
    "erase.js": `await call("erase");`,
  });
  const command = ["call", "notes", "run_write_script", "--script", folder.path("erase.js")];
  const { stdout, stderr } = await folder.run(command);
  expect(api.requests).toEqual([]);
  await folder.run([...command, JSON.stringify({ confirmation: tokenIn({ text: stdout + stderr }) })]);
  expect(api.requests).toMatchObject([{ method: "DELETE" }]);
});

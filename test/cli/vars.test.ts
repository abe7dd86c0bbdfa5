import { expect, test } from "vitest";
import { filesUnder } from "../../src/cli/files/files.ts";
import { connect } from "../support/clients.ts";
import { notesSpec, project, upstream } from "./support.ts";

const GET_NOTE = ["call", "notes", "get_note", `{"id":1}`];

test.for([
  { file: "NOTES_KEY= \nOTHER_KEY=another-secret\n", sent: [] },
  { file: "NOTES_KEY=\t\r\nOTHER_KEY=another-secret\r\n", sent: [] },
  { file: "OTHER_KEY= \nNOTES_KEY=the-notes-secret\n", sent: ["the-notes-secret"] },
  { file: `\ufeffexport NOTES_KEY = 'a$b#c"d efg' # ours\r\n`, sent: [`a$b#c"d efg`] },
])("a .dev.vars of $file sends $sent", async ({ file, sent }) => {
  const api = await upstream();
  await project({ "specs/notes.yaml": notesSpec(api), ".dev.vars": file }).run(GET_NOTE);
  expect(api.requests.map(({ headers }) => headers["x-key"])).toEqual(sent);
});

test("no secret is in the build, from .dev.vars or from the shell", async () => {
  const folder = project({
    "specs/notes.yaml": notesSpec({ url: "https://api.test", host: "api.test" }),
    ".dev.vars": "NOTES_KEY=s3cr3t-of-file",
  });
  await folder.run(["build"], { env: { NOTES_KEY: "s3cr3t-of-shell", POSTERN_KEY: "s3cr3t".repeat(8) } });
  const built = filesUnder(folder.dir, ".postern/worker").map(folder.read).join();
  expect([built.includes("NOTES_KEY"), built.includes("s3cr3t")]).toEqual([true, false]);
});

const CONFIGS = {
  "wrangler.toml": `[vars]\nSTAGE = "live"\n[env.staging.vars]\nSTAGE = "test"\n`,
  "wrangler.jsonc": `// Ours\n{"vars": {"STAGE": "live"}, "env": {"staging": {"vars": {"STAGE": "test"}}},}`,
};

async function staged(config, files = {}) {
  const api = await upstream();
  const folder = project({
    "specs/notes.yaml": notesSpec(api).replace("/notes/", "/{{env.STAGE}}/"),
    [config]: CONFIGS[config],
    ".dev.vars": "NOTES_KEY=live-secret",
    ...files,
  });
  return { folder, sent: () => api.requests.map(({ path, headers }) => `${path} ${headers["x-key"]}`) };
}

test.for(Object.keys(CONFIGS))("each environment of %s has its own variables and secrets", async (config) => {
  const { folder, sent } = await staged(config, { ".dev.vars.staging": "NOTES_KEY=test-secret" });
  const env = { CLOUDFLARE_ENV: "staging" };
  await folder.run(GET_NOTE);
  await folder.run([...GET_NOTE, "--env", "staging"]);
  await folder.run(GET_NOTE, { env });
  await folder.run([...GET_NOTE, "--env="], { env });
  const [live, staging] = ["/live/1 live-secret", "/test/1 test-secret"];
  expect(sent()).toEqual([live, staging, staging, live]);
});

test("an environment borrows neither production's secrets nor its variables", async () => {
  const { folder, sent } = await staged("wrangler.toml");
  expect((await folder.run([...GET_NOTE, "--env", "staging"])).stderr).toContain(".dev.vars.staging");

  const other = await staged("wrangler.toml", {
    "wrangler.toml": `[vars]\nSTAGE = "live"`,
    ".dev.vars.staging": "NOTES_KEY=test-secret",
  });
  expect((await other.folder.run([...GET_NOTE, "--env", "staging"])).stderr).toContain(
    `no environment "staging"`,
  );
  expect([...sent(), ...other.sent()]).toEqual([]);
});

test("a variable that is null, empty or an object is unset, as in a deployed Worker", async () => {
  const vars = { NULL: null, EMPTY: "", OBJECT: {} };
  const spec = notesSpec({
    url: "https://api.test/{{env.NULL}}/{{env.EMPTY}}/{{env.OBJECT}}",
    host: "api.test",
  });
  const { stdout } = await project({ "specs/notes.yaml": spec, "wrangler.jsonc": { vars } }).run(["check"]);
  for (const name of Object.keys(vars)) expect(stdout).toContain(`The variable ${name} is not set.`);
});

test("dev --env keeps its key with that environment's secrets", async () => {
  const { folder, sent } = await staged("wrangler.jsonc", { ".dev.vars.staging": "NOTES_KEY=test-secret" });
  const { url, key } = await folder.dev(["--env", "staging"]);
  const client = await connect(`${url}/notes`, { key });
  await client.call("get_note", { id: 1 }).finally(() => client.close());
  expect(sent()).toEqual(["/test/1 test-secret"]);
  expect(folder.read(".dev.vars.staging")).toContain(key);
  expect(folder.read(".dev.vars")).not.toContain(key);
});

test.for([
  { brings: () => undefined, says: "NOTES_KEY is per caller and k0, k1, k2, k3, k4 and 295 more have none" },
  {
    brings: (index) => ({ NOTES_KEY: `KEY_${index}` }),
    says: "300 secrets that callers bring are not set: KEY_0,",
  },
])("what many keys share is one warning: $says", async ({ brings, says }) => {
  const spec = notesSpec({ url: "https://api.test", host: "api.test" }).replace(
    "hosts:",
    "perCaller: true, hosts:",
  );
  const keys = Array.from({ length: 300 }, (_, index) => ({
    name: `k${index}`,
    sha256: String(index).padStart(64, "a"),
    servers: ["*"],
    secrets: brings(index),
  }));
  const folder = project({ "specs/a.yaml": spec, "specs/b.yaml": spec, "postern.yaml": { keys } });
  expect((await folder.json(["check"])).problems).toMatchObject([{ message: expect.stringContaining(says) }]);
});

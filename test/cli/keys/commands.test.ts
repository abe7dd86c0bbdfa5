import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { OWNER_KEY, sha256, startPostern } from "../../support/postern.ts";
import { notesApi, project, upstream } from "../support.ts";

const files = { "specs/notes.json": notesApi("https://api.test") };
const SETTINGS = `# ours\nrateLimit: off  # for now\nkeys:\n  - { name: bot, sha256: ${sha256("bot's key")}, servers: [notes] }\n`;

test("create prints the key once and records its hash and rules", async () => {
  const folder = project(files);
  const flags =
    "--servers notes --tools list*,addNote --read-only --expires 2999-01-01 --per-day 5 --tokens-per-day 9000 --var tenant=007";
  const created = await folder.json(["keys", "create", "bot", ...flags.split(" ")]);
  expect(created).toEqual({ name: "bot", key: expect.stringMatching(/^postern_[0-9a-f]{64}$/) });
  expect(folder.read("postern.yaml")).not.toContain(created.key);
  expect((await folder.json(["keys", "list"])).keys).toEqual([
    {
      name: "bot",
      sha256: sha256(created.key),
      servers: ["notes"],
      tools: ["list*", "addNote"],
      readOnly: true,
      expires: "2999-01-01T00:00:00.000Z",
      rateLimit: { perMinute: 600, perDay: 5, tokensPerDay: 9000 },
      vars: { tenant: "007" },
    },
  ]);
});

test("keys that are made at once are all kept", async () => {
  const folder = project(files);
  await Promise.all(["a", "b", "c"].map((name) => folder.json(["keys", "create", name, "--servers", "*"])));
  expect((await folder.json(["keys", "list"])).keys.map(({ name }) => name).sort()).toEqual(["a", "b", "c"]);
});

test.for([
  { given: "create bot --servers notes", says: `The name "bot" is taken.` },
  { given: "create new --servers note", says: `Did you mean "notes"?` },
  { given: "create new --servers notes --expires 2020-01-01", says: "is in the past" },
  { given: "revoke bott", says: `Did you mean "bot"?` },
  { given: "revoke bot --url http://mcp.test", says: "never sent over plain http" },
  { given: "revoke bot --url https://mcp.test", says: "takes its owner key" },
])("keys $given changes nothing", async ({ given, says }) => {
  const folder = project({ ...files, "postern.yaml": SETTINGS });
  expect(await folder.run(["keys", ...given.split(" ")])).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(says),
  });
  expect(folder.read("postern.yaml")).toBe(SETTINGS);
});

test("revoke --url ends the key at a deployment that still has it, even while a spec is broken", async ({
  onTestFinished,
}) => {
  const deployed = await startPostern({ ...files, "postern.yaml": SETTINGS });
  onTestFinished(() => deployed.close());
  const folder = project({ ...files, "postern.yaml": SETTINGS });
  writeFileSync(folder.path("specs/notes.json"), "{");
  const status = async () =>
    (await deployed.post("notes", { jsonrpc: "2.0", id: 1, method: "ping" }, { "x-api-key": "bot's key" }))
      .status;
  const revoke = (url, key) =>
    folder.run(["keys", "revoke", "bot", "--url", url], { env: { POSTERN_KEY: key } });

  expect((await revoke(deployed.url, "wrong")).stderr).toContain("answered 401");
  expect((await revoke((await upstream()).url, OWNER_KEY)).stderr).toContain("did not confirm");
  expect([await status(), folder.read("postern.yaml")]).toEqual([200, SETTINGS]);

  expect((await revoke(deployed.url, OWNER_KEY)).code).toBe(0);
  expect([await status(), folder.read("postern.yaml")]).toEqual([
    401,
    "# ours\nrateLimit: off  # for now\nkeys:\n",
  ]);
});

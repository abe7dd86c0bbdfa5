import { expect, test } from "vitest";
import { countTokens } from "../../src/compiler/tables/tokens.ts";
import { wranglerConfig } from "../../src/cli/wrangler/template.ts";
import { openapi } from "../support/project.ts";
import { notesApi, notesSpec, operation, project } from "./support.ts";

const API = { url: "https://api.test", host: "api.test" };

test("check --json gives each server's figures, and tools --json the list that they are of", async () => {
  const document = notesApi(API.url);
  document.paths["/broken"] = { get: operation("broken", { parameters: [{ $ref: "#/nothing" }] }) };
  const folder = project({ "specs/notes.json": document });
  const { tools } = await folder.json(["tools", "notes"]);
  const { servers } = await folder.json(["check"]);

  expect(tools.map(({ name }) => name)).toEqual(["listNotes", "addNote", "listUsers"]);
  expect(servers).toEqual([
    {
      name: "notes",
      listing: "full",
      operations: 4,
      toolCount: 3,
      tokens: await countTokens(JSON.stringify(tools)),
      skipped: [{ operation: "GET /broken", reason: expect.stringContaining("#/nothing") }],
      judged: { acts: [], onlyCreates: [{ name: "addNote", operation: "POST /notes" }] },
      likelyReads: [],
      paging: [],
    },
  ]);
  const { stdout, code } = await folder.run(["check"]);
  expect(stdout).toContain("notes: 3 tools, of which 1 can write");
  expect(stdout).toMatch(/Costliest tools: \w+ \(\d+\), /);
  expect(stdout).toContain("Skipped GET /broken");
  expect(code).toBe(0);
});

test("a large list reaches a pipe whole, and check counts search mode's own tools", async () => {
  const paths = Array.from({ length: 400 }, (_, index) => [
    `/things${index}`,
    { get: operation(`get${index}`, { summary: "Words. ".repeat(40) }) },
  ]);
  const folder = project({ "specs/big.json": openapi(API.url, Object.fromEntries(paths)) });
  expect((await folder.json(["tools", "big"])).tools).toHaveLength(400);
  const [server] = (await folder.json(["check"])).servers;
  expect(server).toMatchObject({ listing: "search", toolCount: 400 });
  expect(server.tokens).toBeLessThan(650);
});

test("an error has its file, line and frame, without colour or control characters in a pipe", async () => {
  const folder = project({
    "specs/notes.yaml": notesSpec(API).replace("confirm: true", `"confirn\\e[2J": true`),
  });
  const { code, stdout } = await folder.run(["check"]);
  expect(stdout).toMatch(/^specs\/notes\.yaml:13: error: Unknown key/m);
  expect(stdout).toContain(`> 13 |     "confirn`);
  expect(stdout).not.toContain("\x1b");
  expect(code).toBe(1);

  const asJson = await folder.run(["check", "--json"]);
  expect(JSON.parse(asJson.stdout).problems).toEqual([
    { severity: "error", file: "specs/notes.yaml", line: 13, message: expect.any(String) },
  ]);
  expect(asJson.code).toBe(1);
});

const VALUE = "a-value-for-tests";

test.for([
  { name: "unset", files: {}, want: [/NOTES_KEY is not set\. Run "npx wrangler secret put NOTES_KEY"/] },
  { name: "empty", files: { ".dev.vars": "NOTES_KEY=" }, want: [/is not set/] },
  { name: "too short", files: { ".dev.vars": "NOTES_KEY=abc" }, want: [/under 8 characters/] },
  { name: "in the environment", files: {}, env: { NOTES_KEY: VALUE }, want: [] },
  { name: "in a file from Windows", files: { ".dev.vars": `\ufeffNOTES_KEY="${VALUE}"\r\n` }, want: [] },
])("a secret that is $name", async ({ files, env, want }) => {
  const { problems } = await project({ "specs/notes.yaml": notesSpec(API), ...files }).json(["check"], {
    env,
  });
  expect(problems).toEqual(
    want.map((pattern) => ({
      severity: "warning",
      file: "specs/notes.yaml",
      line: 3,
      message: expect.stringMatching(pattern),
    })),
  );
});

test("a variable under [vars] in wrangler.toml is set", async () => {
  const spec = notesSpec(API).replace("X-Key:", `X-A: "{{env.REGION}}", X-B: "{{env.ZONE}}", X-Key:`);
  const config = wranglerConfig("notes").replace("[vars]", `[vars]\nREGION = "eu"`);
  const { problems } = await project({ "specs/notes.yaml": spec, "wrangler.toml": config }).json(["check"], {
    env: { NOTES_KEY: VALUE },
  });
  expect(problems.map(({ message }) => message)).toEqual([
    expect.stringContaining("The variable ZONE is not set."),
  ]);
});

import { afterAll, beforeAll, expect, test } from "vitest";
import { OWNER_KEY, startPostern } from "../support/postern.ts";
import { notesApi, notesSpec, project, upstream } from "./support.ts";
import { startUpstream } from "../support/upstream.ts";

const env = { POSTERN_KEY: OWNER_KEY };
const verdicts = ({ checks }) =>
  checks.map(({ server = "", check, status }) => `${server} ${check} ${status}`.trim());

let api, deployed;
beforeAll(async () => {
  api = await startUpstream();
  deployed = await startPostern({
    "specs/notes.yaml": notesSpec(api),
    "specs/open.json": { specVersion: 1, access: "public", api: { document: "x/api.json", expose: "reads" } },
    "specs/x/api.json": notesApi(api.url),
  });
});
afterAll(() => Promise.all([deployed.close(), api.close()]));

test("doctor checks each server, and fails on an unset secret", async () => {
  const { code, stdout } = await project().run(["doctor", "--url", `${deployed.url}/notes/mcp`, "--json"], {
    env,
  });
  expect(verdicts(JSON.parse(stdout))).toEqual([
    "reachable ok",
    "owner key ok",
    "notes closed ok",
    "notes oauth ok",
    "notes tools ok",
    "notes secrets failed",
    "open closed skipped",
    "open tools ok",
    "open secrets ok",
  ]);
  expect(stdout).toContain("npx wrangler secret put NOTES_KEY");
  expect(code).toBe(1);
});

test("doctor without a key checks what a stranger can", async () => {
  const report = await project().json(["doctor", "--url", deployed.url]);
  expect(verdicts(report)).toEqual([
    "reachable ok",
    "owner key skipped",
    "any-server closed ok",
    "any-server oauth ok",
  ]);
  expect(report.ok).toBe(true);
});

test.for([
  { name: "another site", answer: () => ({ body: "<html>" }), want: "reachable failed" },
  { name: "an open door", answer: () => ({ json: { status: "ok" } }), want: "any-server closed failed" },
  {
    name: "the wrong resource",
    answer: ({ method, headers }) =>
      method === "POST"
        ? {
            status: 401,
            headers: { "www-authenticate": `Bearer resource_metadata="http://${headers.host}/meta"` },
          }
        : { json: { status: "ok", resource: "https://inner.test/mcp" } },
    want: "any-server oauth failed",
  },
])("doctor finds $name", async ({ answer, want }) => {
  expect(verdicts(await project().json(["doctor", "--url", (await upstream(answer)).url]))).toContain(want);
});

test("call --url uses the deployment, and passes on its refusal", async () => {
  const folder = project();
  expect(await folder.run(["call", "open", "listNotes", "--url", deployed.url])).toMatchObject({
    code: 0,
    stdout: `{"ok":true}\n`,
  });
  const refused = await folder.run(["call", "notes", "erase", "--url", deployed.url]);
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("answered 401. A valid key is required."),
  });
});

test("connect prints each client's set-up, and no key", async () => {
  const folder = project({ "specs/notes.json": notesApi(api.url) });
  const { stdout } = await folder.run(["connect", "notes", "--url", "mcp.test/"], { env });
  for (const text of [
    "Claude Code",
    "claude.ai",
    "ChatGPT",
    "Cursor",
    "VS Code",
    "https://mcp.test/notes/mcp",
  ])
    expect(stdout).toContain(text);
  expect(stdout).not.toContain(OWNER_KEY);
  expect((await folder.run(["connect", "note"])).stderr).toContain(`Did you mean "notes"?`);
});

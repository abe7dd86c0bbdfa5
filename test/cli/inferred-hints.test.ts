import { expect, test } from "vitest";
import { parse } from "yaml";
import { specText } from "../../src/cli/commands/add/spec-text.ts";
import { openapi } from "../support/project.ts";
import { operation, project } from "./support.ts";

const document = openapi("https://api.test", {
  "/notes": { get: operation("listNotes"), post: operation("addNote") },
  "/notes/filter": { post: operation("filterNotes") },
  "/auth.revoke": { get: operation("auth_revoke") },
});
const judged = {
  acts: [{ name: "auth_revoke", operation: "GET /auth.revoke" }],
  onlyCreates: [{ name: "addNote", operation: "POST /notes" }],
};

test("add lists what it judged, and proposes a POST as a read without making it one", async () => {
  const folder = project({ "api.json": document });
  expect(await folder.json(["add", "api.json", "--name", "a"])).toMatchObject({
    toolCount: 1,
    judged,
    likelyReads: ["POST /notes/filter"],
  });
  const { stdout } = await folder.run(["add", "api.json", "--name", "b"]);
  expect(stdout).toMatch(/judged to act.*\n +auth_revoke \(GET \/auth\.revoke\)/);
  expect(stdout).toMatch(/api\.reads.*\n +- "POST \/notes\/filter"/);
});

test("check lists guesses, also of hand-written tools, and drops those that the spec has settled", async () => {
  const api = { document: "./openapi/api.json", expose: "reads" };
  const settled = {
    writes: { operations: "auth_revoke" },
    nonDestructive: { operations: "addNote" },
    reads: { paths: "/*/filter" },
  };
  const folder = project({
    "specs/openapi/api.json": document,
    "specs/a.json": { specVersion: 1, api },
    "specs/b.json": {
      specVersion: 1,
      api: { ...api, ...settled },
      tools: [{ name: "leave", http: { url: "https://api.test/logout" } }],
    },
  });
  const [a, b] = (await folder.json(["check"])).servers;
  expect(a.judged).toEqual(judged);
  expect([b.judged, b.likelyReads]).toEqual([{ acts: [{ name: "leave" }], onlyCreates: [] }, []]);
  expect((await folder.run(["check"])).stdout).toMatch(/judged to only create.*\n +addNote \(POST \/notes\)/);
});

test("a spec's proposed reads are comments, whatever a path holds, and work once uncommented", () => {
  const likelyReads = ["POST /notes/filter", "POST /a\nexpose: all"];
  const servers = { baseUrl: "https://api.test", urls: [], elsewhere: [] };
  const draft = {
    schemaHint: "",
    document: "specs/openapi/a.json",
    source: "a",
    servers,
    credentials: [],
    pathRules: {},
  };
  const text = specText({ ...draft, likelyReads }, ["reads"]);
  expect(parse(text)).toEqual(parse(specText(draft, ["reads"])));
  expect(parse(text.replace(/# (?=reads:| {2}operations:| {4}- "POST)/g, "")).api.reads).toEqual({
    operations: likelyReads,
  });
});

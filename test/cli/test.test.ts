import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";
import { notesApi, notesSpec, project, upstream } from "./support.ts";

const SLOW = 180_000;
const read = (file) => readFileSync(join(PACKAGE_DIR, file), "utf8");
const notes = notesSpec({ url: "https://notes.test", host: "notes.test" });
const failuresByName = ({ tests }) => Object.fromEntries(tests.map(({ name, failures }) => [name, failures]));

test.each([".", "examples/shop", "examples/orders"])(
  "the tests of %s pass",
  async (folder) => {
    const { tests, problems } = await project().json(["test", "--project", join(PACKAGE_DIR, folder)]);
    expect([...problems, ...tests.filter(({ passed }) => !passed)]).toEqual([]);
    expect(tests.length).toBeGreaterThan(3);
  },
  SLOW,
);

test(
  "the manual's example passes, saved with a BOM and CRLF",
  async () => {
    const [, example] = /```yaml\n([^`]*)```/.exec(read("docs/testing.md"));
    const folder = project({
      "specs/shop.yaml": read("examples/shop/specs/shop.yaml"),
      "specs/openapi/shop.json": read("examples/shop/specs/openapi/shop.json"),
      "tests/deep/shop.YML": `\uFEFF${example.replaceAll("\n", "\r\n")}`,
    });
    expect(await folder.run(["test"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("2 passed, 0 failed"),
    });
  },
  SLOW,
);

test(
  "a failure shows what was expected and what came",
  async () => {
    const folder = project({
      "specs/notes.yaml": `${notes}  - name: purge
    description: Erase for good.
    confirm: { by: person }
    http: { method: DELETE, url: "https://notes.test/bin" }
`,
      "postern.yaml": `keys: [{ name: reader, sha256: ${"a".repeat(64)}, servers: [notes], readOnly: true, rateLimit: { perDay: 1 } }]`,
      "tests/notes.yaml": `shared:
  get: &get { tool: get_note, arguments: { id: 1 }, as: reader, responses: [{ json: { id: 9007199254740993, n: 0.10000000000000000001 } }] }
tests:
  - { <<: *get, name: exact, expect: { json: { n: 0.10000000000000000001, id: 9007199254740993 } } }
  - { <<: *get, name: rounded, expect: { json: { id: 9007199254740992, n: 0.1 } } }
  - { <<: *get, name: request, expect: { requests: [{ url: /notes/2, headers: { X-Key: null } }] } }
  - { <<: *get, name: unguarded, confirm: true, expect: { requests: none } }
  - { <<: *get, name: unanswered, responses: [], expect: { error: true } }
  - { name: typo, tool: get_nope, expect: { requests: none, error: true } }
  - { name: approved, tool: purge, confirm: true, responses: [{ status: 204 }], expect: { requests: [{ url: /bin }] } }
`,
    });
    const { code, stdout } = await folder.run(["test", "--json"]);
    expect(code).toBe(1);
    expect(failuresByName(JSON.parse(stdout))).toMatchObject({
      exact: [],
      rounded: [{ subject: "result.json.id", expected: "9007199254740992", actual: "9007199254740993" }],
      request: [
        { expected: "/notes/2", actual: "GET https://notes.test/notes/1" },
        { subject: "requests[0].headers.x-key", expected: "absent", actual: `"MASKED_NOTES_KEY"` },
      ],
      unguarded: [{ expected: "none" }, { expected: "a request for confirmation" }],
      unanswered: [{ subject: "requests with no response", actual: "GET https://notes.test/notes/1" }],
      typo: [{ expected: "an error", actual: expect.stringMatching(/^an unknown tool/) }],
      approved: [],
    });
  },
  SLOW,
);

test(
  "mistakes are reported at their lines, and nothing runs",
  async () => {
    const folder = project({
      "specs/notes.yaml": notes,
      "tests/a.yaml": "tests:\n  - name: a\n    tool: erase\n    expect: {}\n    argumnets: {}\n",
      "tests/note.yaml": "tests:\n  - { name: b, tool: erase, expect: { error: true } }\n",
      "tests/notes.yaml": "tests:\n  - { name: c, tool: erase, as: nobody, expect: { error: true } }\n",
    });
    const { code, stdout, stderr } = await folder.run(["test"]);
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toMatch(/a.yaml:4: error: .*expects nothing/);
    expect(stderr).toMatch(/a.yaml:5: error: Unknown key .*Did you mean "arguments"/);
    expect(stderr).toMatch(/note.yaml:2: error: There is no server "note"/);
    expect(stderr).toMatch(/notes.yaml:2: error: There is no key "nobody"/);
    expect(await project({ "specs/notes.yaml": notes }).run(["test"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("There are no tests in tests/"),
    });
  },
  SLOW,
);

test(
  "--record writes passing tests that hold no credential, and asks before a write",
  async () => {
    const secret = "k3y/for+the-notes-api";
    const inBase64 = Buffer.from(`user:${secret}`).toString("base64");
    const seen = [];
    const api = createServer((request, response) => {
      seen.push(`${request.method} ${request.headers["x-key"]}`);
      if (request.method === "DELETE") return response.writeHead(204).end();
      response.writeHead(200, {
        "content-type": "application/json",
        "content-encoding": "gzip",
        "set-cookie": "s=cookie-v4lue; Path=/",
      });
      const fields = {
        echo: [secret, encodeURIComponent(secret), inBase64, "cookie-v4lue"],
        access_token: "issu3d-by-the-api",
        link: "https://f.test/a?X-Amz-Signature=s1gned-by-the-api",
        zip: "01234",
        api_keys: ["l1sted-by-the-api"],
        max_tokens: 77,
      };
      response.end(gzipSync(`{"id":9007199254740993,${JSON.stringify(fields).slice(1)}`));
    }).listen(0, "127.0.0.1");
    await once(api, "listening");
    onTestFinished(() => api.close().closeAllConnections());
    const host = `127.0.0.1:${api.address().port}`;
    const mine =
      "{ server: notes, tests: [{ name: mine, tool: erase, expect: { requests: none, error: true } }] }";
    const folder = project({
      "specs/notes.yaml": notesSpec({ url: `http://${host}`, host }),
      ".dev.vars": `NOTES_KEY=${secret}\n`,
      "tests/notes-get-note.yaml": mine,
    });

    const { file } = await folder.json(["test", "--record", "notes", "get_note", `{"id": 1}`]);
    expect(file).toBe("tests/notes-get-note-2.yaml");
    expect(folder.read("tests/notes-get-note.yaml")).toBe(mine);
    expect(folder.read(file)).toContain("id: 9007199254740993\n");
    expect(folder.read(file)).toContain("x-key: MASKED_NOTES_KEY");
    expect(folder.read(file)).toContain("max_tokens: 77");
    for (const leak of ["k3y", inBase64.slice(8, -4), "v4lue", "issu3d", "s1gned", "l1sted"])
      expect(folder.read(file)).not.toContain(leak);

    expect(await folder.run(["test", "--record", "notes", "erase"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--yes"),
    });
    expect(seen).toEqual([`GET ${secret}`]);
    await folder.json(["test", "--record", "notes", "erase", "--yes"]);
    expect(await folder.json(["test"])).toMatchObject({ passed: 3, failed: 0 });
    expect(seen).toEqual([`GET ${secret}`, "DELETE undefined"]);
    expect((await folder.run(["test", "--record", "notes", "get_note", "{}"])).stdout).toContain(
      "The call failed",
    );

    api.close().closeAllConnections();
    expect(await folder.run(["test", "--record", "notes", "get_note", `{"id": 1}`])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("could not be recorded: ECONNREFUSED"),
    });
    expect(readdirSync(folder.path("tests"))).toHaveLength(4);
  },
  SLOW,
);

test(
  "--record keeps out an obtained token, a client's secret and a caller's header",
  async () => {
    const api = await upstream(({ path }) => ({
      json:
        path === "/token"
          ? { access_token: "obta1ned-t0ken" }
          : { seen: ["obta1ned-t0ken", "f0rwarded-value"] },
    }));
    const folder = project({
      "specs/openapi/notes.json": notesApi(api.url),
      "specs/notes.yaml": `specVersion: 1
secrets: [{ name: CLIENT_SECRET, hosts: ["${api.host}"] }]
api:
  document: ./openapi/notes.json
  auth:
    clientCredentials: { clientId: postern, clientSecret: "{{secrets.CLIENT_SECRET}}", tokenUrl: "${api.url}/token" }
  expose: reads
`,
      ".dev.vars": "CLIENT_SECRET=cl1ent-s3cret\n",
    });
    const { file } = await folder.json([
      "test",
      "--record",
      "notes",
      "listNotes",
      "-H",
      "X-User-Token: f0rwarded-value",
    ]);
    expect(folder.read(file)).toContain("authorization: Bearer MASKED_ACCESS_TOKEN");
    expect(folder.read(file)).not.toMatch(/obta1ned|cl1ent|f0rwarded/);
  },
  SLOW,
);

test(
  "--record masks credentials under plural names in headers, links and plain text, and keeps counts",
  async () => {
    const api = await upstream(() => ({
      headers: {
        "content-type": "text/plain",
        "x-api-keys": "leak-header-1, leak-header-2",
        "x-remaining-tokens": "149999984",
        link: `<https://f.test/a?keys=leak-link-1%2Cleak-link-2>; rel="help"`,
      },
      body: [
        "the second is leak-header-2, or leak-link-2",
        "passwords: leak-text-1, leak-text-2, description: kept-text",
        `secrets = ["leak-list-1", "leak-list-2"]`,
        "access_tokens:\n  - leak-yaml-1\n  - leak-yaml-2",
        "<Tokens>leak-xml-1</Tokens>",
        "deploy_keys: [leak0123456789abcdef0123]",
        "total_tokens=123456789",
        "passcodes=80417263",
      ].join("\n"),
    }));
    const folder = project({ "specs/notes.yaml": notesSpec(api), ".dev.vars": "NOTES_KEY=k3y-of-notes\n" });
    const { file } = await folder.json(["test", "--record", "notes", "get_note", `{"id": 1}`]);
    expect(folder.read(file)).not.toMatch(/leak|80417263/);
    for (const kept of ["149999984", "description: kept-text", "total_tokens=123456789"])
      expect(folder.read(file)).toContain(kept);
  },
  SLOW,
);

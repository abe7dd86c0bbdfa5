import { describe, expect, test } from "vitest";
import { compile, openapi } from "../../support/project.ts";

const id = { name: "id", in: "path", required: true, schema: { type: "string" } };
const document = openapi(
  "https://api.example.com",
  {
    "/things": {
      get: {
        operationId: "listThings",
        tags: ["things"],
        parameters: [{ name: "limit", in: "query", schema: { type: "integer", maximum: 20 } }],
      },
    },
    "/things/{id}": {
      parameters: [id],
      get: { operationId: "getThing" },
      put: {
        operationId: "putThing",
        requestBody: {
          content: {
            "application/json": { schema: { type: "object", properties: { id: { type: "string" } } } },
          },
        },
      },
    },
    "/owners/{ownerId}": { get: { operationId: "getOwner", parameters: [{ ...id, name: "ownerId" }] } },
  },
  { components: { securitySchemes: { Key: { type: "apiKey", in: "header", name: "X-Key" } } } },
);

const problemsOf = async (spec, more = {}) =>
  (await compile({ "specs/a.yaml": `specVersion: 1\n${spec}`, "specs/openapi/a.json": document, ...more }))
    .problems.all;

const api = (rest) => `api:\n  document: ./openapi/a.json\n${rest}`;
const http = (fields, more = "") =>
  `tools:\n  - name: t\n    input: {type: object, properties: {id: {type: string}}}\n    http: ${fields}\n${more}`;
const curated = (operation, more) => api(`tools:\n  - name: t\n    operation: ${operation}\n    ${more}`);
const input = (schema) => `tools:\n  - name: t\n    http: {url: "https://a.example"}\n    input: ${schema}`;
const URL_A = `{url: "https://a.example"}`;

describe("an error in a spec file gives its line and cause", () => {
  test.each([
    ["an unknown key", "descripton: x", 2, /Unknown key "descripton"\. Did you mean "description"/],
    ["an unknown key in a tool", http(URL_A, "    outptu: {}"), 6, /"tools\[0\]\.outptu".*"output"/],
    ["an unknown key in a union", api("  expose: {tag: [things]}"), 4, /Did you mean "tags"/],
    ["a wrong word", api("  expose: read"), 4, /must be .*all or reads.*got the string "read"/],
    [
      "a limit out of range",
      http(`{url: "https://a.example", timeoutMs: 5}`),
      5,
      /timeoutMs must be at least 100/,
    ],
    [
      "a type that cannot fit",
      curated("listThings", "arguments: {limit: {schema: {type: string}}}"),
      7,
      /No value would fit/,
    ],
    [
      "a rule for a whole body",
      curated("putThing", "arguments: {requestBody: {name: a}}"),
      7,
      /not a whole body/,
    ],
    [
      "an unset variable",
      http(URL_A, "    output: {select: 'let $a = b in [$a, $id]'}"),
      6,
      /JMESPath variable \$id/,
    ],
    [
      "a pin in another spelling",
      api("  expose: all\n  arguments: {owner_id: {in: query, value: a}}"),
      5,
      /spells this "ownerId"/,
    ],
    [
      "a fixed query in another spelling",
      api("  expose: all\n  query: {Limit: 1}"),
      5,
      /spells this "limit"/,
    ],
    ["a missing key", "tools:\n  - description: x", 3, /tools\[0\]\.name is required/],
    ["nothing to serve", api(""), 1, /serves nothing/],
    ["a missing document", "api: {document: ./nope.json, expose: all}", 2, /nope\.json does not exist/],
    ["a document in specs/", "api: {document: ./a.yaml, expose: all}", 2, /also be served whole/],
    [
      "a document on the network",
      "api: {document: 'https://a.example/x.json', expose: all}",
      2,
      /postern add/,
    ],
    [
      "a selector that matches nothing",
      api("  expose:\n    tags:\n      - thingz"),
      6,
      /"thingz" matches none.*"things"/,
    ],
    [
      "fields with nothing in common",
      api("  expose: {tags: things, methods: put}"),
      4,
      /matches no operation/,
    ],
    ["a name used twice", `${http(URL_A)}  - {name: t, http: ${URL_A}}`, 6, /already that of another tool/],
    [
      "an unknown input",
      http(`{url: "https://a.example/{{input.idd}}"}`),
      5,
      /input\.idd.*Did you mean "id"/,
    ],
    ["a field of a scalar", http(`{url: "https://a.example/{{input.id.x}}"}`), 5, /input\.id\.x/],
    ["an unknown source", http(`{url: "https://a.example/{{secret.X}}"}`), 5, /is not a reference/],
    ["an open template", http(`{url: "https://a.example/{{input.id"}`), 5, /not closed/],
    ["an argument as host", http(`{url: "https://{{input.id}}.example/x"}`), 5, /scheme, host or port/],
    [
      "an argument right after the host",
      http(`{url: "https://a.example{{input.id}}"}`),
      5,
      /scheme, host or port/,
    ],
    ["an argument as the whole URL", http(`{url: "{{input.id}}"}`), 5, /scheme, host or port/],
    [
      "an argument as a key",
      http(`{url: "https://a.example?{{input.id}}=1"}`),
      5,
      /name must not hold a template/,
    ],
    ["a relative URL", http(`{url: "/things"}`), 5, /not an absolute URL/],
    ["plain http", http(`{url: "http://a.example"}`), 5, /allowInsecureHttp/],
    ["a variable host without allowedHosts", http(`{url: "{{env.BASE}}/x"}`), 5, /needs allowedHosts/],
    ["a body on GET", http(`{url: "https://a.example", body: {}}`), 5, /GET has no body/],
    [
      "the caller's key header",
      http(`{url: "https://a.example", headers: {A: "{{request.headers.Authorization}}"}}`),
      5,
      /caller's key/,
    ],
    ["the owner key as a variable", http(`{url: "https://a.example/{{env.POSTERN_KEY}}"}`), 5, /is a secret/],
    ["the owner key as a secret", "secrets: [POSTERN_KEY]", 2, /must not start with POSTERN_/],
    ["an undeclared secret", http(`{url: "https://a.example/{{secrets.K}}"}`), 5, /K is not declared/],
    [
      "a secret as a variable",
      http(`{url: "https://a.example/{{env.K}}"}`, "secrets: [K]"),
      5,
      /K is a secret/,
    ],
    [
      "a secret in a message",
      http(URL_A, `    output: {onStatus: {404: "{{secrets.K}}"}}\nsecrets: [K]`),
      6,
      /in a message/,
    ],
    [
      "a secret to another host",
      http(`{url: "https://a.example/{{secrets.K}}"}`, "secrets: [{name: K, hosts: [b.example]}]"),
      5,
      /sent to a\.example, which it is not bound to/,
    ],
    [
      "a secret to another port",
      http(`{url: "https://a.example:8443/{{secrets.K}}"}`, "secrets: [{name: K, hosts: [a.example]}]"),
      5,
      /a\.example:8443/,
    ],
    [
      "a secret over plain http",
      http(`{url: "http://a.example/{{secrets.K}}", allowInsecureHttp: true}`, "secrets: [K]"),
      5,
      /only to loopback/,
    ],
    ["a wildcard for a secret", `secrets: [{name: K, hosts: ["*.example"]}]`, 2, /no wildcard/],
    [
      "a bare secret to a document's host",
      api(`  expose: all\n  auth: {Key: "{{secrets.K}}"}\nsecrets: [K]`),
      5,
      /hosts: \[api\.example\.com\]/,
    ],
    [
      "a credential in the file",
      api("  expose: all\n  auth: {Key: abcdefgh1234}"),
      5,
      /must come from a secret/,
    ],
    ["an unknown scheme", api(`  expose: all\n  auth: {key: "{{secrets.K}}"}`), 5, /Did you mean "Key"/],
    ["bad JMESPath", http(URL_A, "    output: {select: 'a.['}"), 6, /not valid JMESPath/],
    [
      "an unknown function",
      http(URL_A, "    output: {select: 'items[].lenght(@)'}"),
      6,
      /lenght\(\).*"length"/,
    ],
    [
      "an inherited function",
      http(URL_A, "    output: {select: 'toString(@)'}"),
      6,
      /Unknown JMESPath function/,
    ],
    [
      "a function short of arguments",
      http(URL_A, "    output: {select: 'join(@)'}"),
      6,
      /cannot take 1 argument/,
    ],
    ["a lookahead", input(`{properties: {a: {pattern: "^(?=a)"}}}`), 5, /linear time/],
    ["a misspelt keyword", input("{properties: {a: {maxlength: 3}}}"), 5, /Did you mean "maxLength"/],
    ["a remote $ref", input(`{properties: {a: {$ref: "https://a.example/s"}}}`), 5, /Only local references/],
    [
      "a $ref to itself",
      input(`{properties: {a: {$ref: "#/$defs/a"}}, $defs: {a: {allOf: [{$ref: "#/$defs/a"}]}}}`),
      5,
      /leads back to itself/,
    ],
    ["an input that is no object", input("{type: string}"), 5, /type: object/],
    ["an unknown operation", curated("getThings", ""), 6, /Did you mean "getThing"/],
    [
      "an unknown argument",
      curated("listThings", "arguments: {limt: {default: 1}}"),
      7,
      /Did you mean "limit"/,
    ],
    ["an ambiguous argument", curated("putThing", "arguments: {id: {name: x}}"), 7, /path\.id or body\.id/],
    [
      "a default that is not allowed",
      curated("listThings", "arguments: {limit: {default: 50}}"),
      7,
      /at most 20/,
    ],
    [
      "a required argument hidden",
      curated("getThing", "arguments: {id: {hidden: true}}"),
      7,
      /requires "id"/,
    ],
    ["a required argument left out of only", curated("getThing", "only: []"), 7, /requires "id"/],
    [
      "a shared rule that matches nothing",
      api("  expose: all\n  arguments: {tenant: {value: a}}"),
      5,
      /No operation has an argument "tenant"/,
    ],
    [
      "a preview that writes",
      curated("putThing", "confirm: {preview: {operation: putThing}}"),
      7,
      /must be a read/,
    ],
    [
      "a preview short of an argument",
      curated("putThing", "confirm: {preview: {operation: getOwner}}"),
      7,
      /requires "ownerId"/,
    ],
    ["a list over its budget", api("  expose: all\nmaxListTokens: 20"), 5, /over maxListTokens/],
  ])("%s", async (_name, spec, line, cause) => {
    const errors = (await problemsOf(spec)).filter(({ severity }) => severity === "error");
    expect(errors).toContainEqual({
      severity: "error",
      file: "specs/a.yaml",
      line,
      message: expect.stringMatching(cause),
    });
  });
});

test("one run reports the faults of every tool", async () => {
  const problems = await problemsOf(
    `tools:\n  - {name: a, htp: {}}\n  - {name: b, http: {url: "/x"}}\n  - {name: c}`,
  );
  expect(problems.map(({ line }) => line)).toEqual([3, 4, 5]);
});

describe("an error in postern.yaml gives its line and cause", () => {
  const key = (more) => `keys:\n  - name: bot\n    sha256: "${"a".repeat(64)}"\n${more}`;
  test.each([
    ["no servers", key(""), 2, /servers is required/],
    ["an unknown server", key("    servers: [b]"), 4, /"b" matches no server/],
    ["an unknown tool", key("    servers: [a]\n    denyTools: [putThings]"), 5, /Did you mean "putThing"/],
    [
      "an unknown secret",
      key("    servers: [a]\n    secrets: {K: K_ACME}"),
      5,
      /None of its servers has the secret K/,
    ],
    [
      "a date that could be read two ways",
      key("    servers: [a]\n    expires: 01/02/2028"),
      5,
      /such as 2027-06-30/,
    ],
    ["an origin with a path", "allowedOrigins: [https://a.example/app]", 1, /must be an origin/],
    ["a limit of nothing", "rateLimit: {perMinute: 0}", 1, /at least 1/],
  ])("%s", async (_name, settings, line, cause) => {
    expect(await problemsOf(api("  expose: all"), { "postern.yaml": settings })).toEqual([
      { severity: "error", file: "postern.yaml", line, message: expect.stringMatching(cause) },
    ]);
  });

  test("comments alone are no error", async () => {
    expect(await problemsOf(api("  expose: all"), { "postern.yaml": "# nothing yet\r\n" })).toEqual([]);
  });
});

describe("a bare document", () => {
  test.each([
    ["/v1", /no absolute server URL, only "\/v1"\. Set api\.baseUrl/],
    ["http://a.example", /plain http/],
  ])("whose server is %s says what to do", async (url, cause) => {
    const { problems } = await compile({ "specs/a.json": { ...document, servers: [{ url }] } });
    expect(problems.all).toMatchObject([{ severity: "error", message: expect.stringMatching(cause) }]);
  });

  test("may not share its server's name", async () => {
    const { problems } = await compile({ "specs/a.json": document, "specs/a.YAML": document });
    expect(problems.all).toMatchObject([{ message: expect.stringMatching(/already makes the server "a"/) }]);
  });
});

test.each([
  [
    "a pin outside the schema",
    curated("listThings", "arguments: {limit: {value: 21}}"),
    [/at most 20.*all the same/],
  ],
  ["another spelling that is meant", api("  expose: all\n  query: {Limit: 1}\n  arguments: {limit: {}}"), []],
  ["a quoted pin", curated("listThings", "arguments: {limit: {value: '20'}}"), []],
  [
    "a body labelled as a form",
    http(
      `{method: POST, url: "https://a.example", body: {}, headers: {Content-Type: application/x-www-form-urlencoded}}`,
    ),
    [/sent as JSON/],
  ],
])("warnings for %s", async (_name, spec, messages) => {
  expect(await problemsOf(spec)).toMatchObject(
    messages.map((message) => ({ severity: "warning", message: expect.stringMatching(message) })),
  );
});

describe("expose and exclude", () => {
  test.each([
    ["expose: reads", ["listThings", "getThing", "getOwner"]],
    ["expose: {paths: '/things/**'}", ["listThings", "getThing", "putThing"]],
    ["expose: {paths: '/things/*', methods: [get]}", ["getThing"]],
    [
      "expose: [{tags: things}, {operations: ['put*', 'GET /owners/{ownerId}']}]",
      ["listThings", "putThing", "getOwner"],
    ],
    ["expose: all\n  exclude: reads", ["putThing"]],
    [
      "expose: all\ntools: [{name: mine, operation: 'put /things/{id}'}]",
      ["mine", "listThings", "getThing", "getOwner"],
    ],
  ])("%s", async (written, names) => {
    const { servers } = await compile({
      "specs/a.yaml": `specVersion: 1\n${api(`  ${written}`)}`,
      "specs/openapi/a.json": document,
    });
    expect(servers[0].listed.map(({ name }) => name)).toEqual(names);
  });
});

test("a spec saved with a BOM, CRLF, anchors and an unquoted version reads as a clean one", async () => {
  const spec = `\uFEFFspecVersion: 1\nversion: 1.10\ntools:\n  - &a {name: a, http: ${URL_A}}\n  - {<<: *a, name: b}\n`;
  const { servers } = await compile({ "specs/A.YML": spec.replaceAll("\n", "\r\n") });
  expect(servers).toMatchObject([
    { info: { name: "A", version: "1.10" }, listed: [{ name: "a" }, { name: "b" }] },
  ]);
});

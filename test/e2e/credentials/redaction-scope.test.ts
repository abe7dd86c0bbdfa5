import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { sha256, startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { REDACTION_NOTE } from "../../support/redaction.ts";
import { startUpstream } from "../../support/upstream.ts";

const [api, bare, issuer] = await Promise.all([startUpstream(), startUpstream(), startUpstream()]);
const vars = {
  ADMIN: "sk_admin_7hG2kLp0QzX9vBn4",
  ACME: "sk_acme_Mw3Rt8YuI1oPa5Sd",
  BETA: "sk_beta_Fg6Hj9KlZ2xCv7Bn",
  CLIENT: "client-Qq1Ww2Ee3Rr4",
  WORD: "postgres",
  DIGITS: "12345678",
};
const keyOf = (name) => `postern_${name}`.padEnd(50, "0");
const bound = (name, more = {}) => ({ name, hosts: [api.host], ...more });
const readAndWrite = (url, headers = {}) => [
  { name: "read", http: { url, headers } },
  {
    name: "write",
    input: { type: "object", required: ["doc"], properties: { doc: {} } },
    http: { url, headers, method: "PUT", body: "{{input.doc}}" },
  },
];
const server = (secrets, headers, url = api.url) => ({
  specVersion: 1,
  secrets,
  tools: readAndWrite(url, headers),
});
const oauth = (timeoutMs) => ({
  specVersion: 1,
  secrets: [{ name: "CLIENT", hosts: [issuer.host] }],
  defaults: { http: { timeoutMs } },
  api: {
    document: "openapi/a.json",
    expose: "all",
    auth: { oauth: { clientId: "app", clientSecret: "{{secrets.CLIENT}}" } },
  },
});
const scoped = (scope) => [`/${scope}`, { get: { operationId: scope, security: [{ oauth: [scope] }] } }];
const flows = { clientCredentials: { tokenUrl: issuer.url, scopes: {} } };

const postern = await startPostern(
  {
    "specs/admin.json": server([bound("ADMIN")], { Authorization: "Bearer {{secrets.ADMIN}}" }),
    "specs/tenants.json": server([bound("KEY", { perCaller: true })], { "X-Key": "{{secrets.KEY}}" }),
    "specs/weak.json": server([bound("WORD"), bound("DIGITS")], { "X-Door": "{{secrets.WORD}}" }),
    "specs/open.json": server([], {}),
    "specs/bare.json": server([], { "X-Tenant": "{{request.headers.x-tenant}}" }, bare.url),
    "specs/own.json": server([], { "X-Api-Key": "{{request.headers.x-mine}}" }),
    "specs/door.json": {
      specVersion: 1,
      api: { document: "openapi/door.json", expose: "all", auth: { door: "{{request.headers.x-word}}" } },
    },
    "specs/openapi/door.json": openapi(
      api.url,
      { "/": { get: { operationId: "read", security: [{ door: [] }] } } },
      { components: { securitySchemes: { door: { type: "apiKey", in: "header", name: "X-Gate" } } } },
    ),
    "specs/patient.json": oauth(20_000),
    "specs/hasty.json": oauth(200),
    "specs/openapi/a.json": openapi(
      api.url,
      Object.fromEntries(["replaced", "lasting", "slow"].map(scoped)),
      {
        components: { securitySchemes: { oauth: { type: "oauth2", flows } } },
      },
    ),
    "postern.yaml": {
      rateLimit: "off",
      keys: ["ACME", "BETA"].map((name) => ({
        name: name.toLowerCase(),
        sha256: sha256(keyOf(name)),
        servers: ["*"],
        secrets: { KEY: name },
      })),
    },
  },
  { vars },
);
const open = await postern.connect("open");
afterAll(() => Promise.all([postern, api, bare, issuer].map((each) => each.close())));
beforeEach(() => {
  for (const each of [api, bare, issuer]) each.requests.length = 0;
  api.answer = () => ({ json: {} });
});

async function shown(json, client = open) {
  api.answer = () => ({ json });
  return JSON.parse((await client.call("read")).content[0].text);
}

describe("what the Worker holds for a host", () => {
  test("another server's and another tenant's secrets are removed, with a note", async () => {
    api.answer = () => ({ json: [vars.ADMIN, vars.ACME, vars.BETA] });
    const { content } = await (await postern.connect("tenants", { key: keyOf("BETA") })).call("read");
    expect(content.map(({ text }) => text)).toEqual([
      '["[redacted]","[redacted]","[redacted]"]',
      REDACTION_NOTE,
    ]);
  });

  test("so are tokens that another server obtained, and has replaced", async () => {
    issuer.answer = () => ({ json: { access_token: `tok-Zx81-${issuer.requests.length}`, expires_in: 0 } });
    const client = await postern.connect("patient");
    await client.call("replaced");
    await client.call("replaced");
    expect(await shown(["tok-Zx81-1", "tok-Zx81-2", "tok-Zx81-3"])).toEqual([
      "[redacted]",
      "[redacted]",
      "tok-Zx81-3",
    ]);
  });

  test("a forwarded credential is hidden from others once the API has accepted it", async () => {
    for (const [token, status] of [
      ["accepted-9Kq2", 200],
      ["rejected-9Kq2", 401],
    ]) {
      api.answer = () => ({ status, json: { message: token } });
      const client = await postern.connect("own", { key: keyOf("ACME"), headers: { "x-mine": token } });
      expect((await client.call("read")).text).toContain(`{"message":"[redacted]"}\n${REDACTION_NOTE}`);
    }
    expect(await shown(["accepted-9Kq2", "rejected-9Kq2"])).toEqual(["[redacted]", "rejected-9Kq2"]);
  });

  test("a forwarded header that api.auth sends is one, whatever it is called", async () => {
    api.answer = ({ headers }) => ({ json: { echo: headers["x-gate"] } });
    const client = await postern.connect("door", { headers: { "x-word": "open-sesame-7" } });
    expect((await client.call("read")).text).toContain(`{"echo":"[redacted]"}`);
  });

  test("keys that are credentials keep their values apart", async () => {
    expect(await shown({ [vars.ACME]: 1, [vars.BETA]: 2 })).toEqual({ "[redacted]": 1, "[redacted] 2": 2 });
  });

  test("base64 is searched across its line breaks, wherever they fall", async () => {
    const files = Array.from({ length: 57 }, (_, lead) =>
      btoa(`${"x".repeat(lead)}${vars.ADMIN}.`).replace(/.{76}/g, "$&\r\n"),
    );
    for (const file of await shown(files))
      expect(file).toMatch(/^[eHh4\s]*.?\s*\[redacted\]\s*.{0,5}\s*.{0,4}\s*$/);
  });

  test("UTF-16 is decoded by its byte order mark, and withheld as bytes", async () => {
    const little = Buffer.from(`\ufeffkey\n${vars.ADMIN}`, "utf16le");
    for (const body of [little, Buffer.from(little).swap16()]) {
      api.answer = () => ({ headers: { "content-type": "text/csv" }, body });
      expect((await open.call("read")).content[0].text).toBe("key\n[redacted]");
      api.answer = () => ({ headers: { "content-type": "application/pdf" }, body });
      expect((await open.call("read")).text).toMatch(/withheld/);
    }
  });

  test("requests bypass the cache", async () => {
    await open.call("read");
    expect(api.requests[0].headers["cache-control"]).toBe("no-cache");
  });
});

describe("redaction removes nothing else", () => {
  test.each(["acme-corp", "alice@example.com", "0b9f6c1e-52d4-4c57-9a3e-7d1f0c2b8a64"])(
    "the forwarded %s is data",
    async (tenant) => {
      bare.answer = () => ({ json: { tenant } });
      const client = await postern.connect("bare", { headers: { "x-tenant": tenant } });
      expect((await client.call("read")).text).toBe(JSON.stringify({ tenant }));
    },
  );

  test("a weak secret stays in keys, words, numbers and other fields", async () => {
    const data = {
      postgres: "PostgreSQL",
      engine: "postgres",
      key: "postgres",
      password: "postgres is the default",
      file: btoa("image: postgres"),
      numbers: [912345678901, 0.12345678, 12345678],
      token: 123456789,
    };
    api.answer = () => ({ json: data });
    expect((await open.call("read")).text).toBe(JSON.stringify(data));
  });

  test.each([
    ["Bearer postgres", "Bearer [redacted]"],
    ["postgres://postgres:postgres@db/postgres", "postgres://postgres:[redacted]@db/postgres"],
    ["/x?api_key=postgres&db=postgres", "/x?api_key=[redacted]&db=postgres"],
    ["Invalid API key: postgres.", "Invalid API key: [redacted]."],
    ['{"dbPassword":"postgres"}', '{"dbPassword":"[redacted]"}'],
    [`Basic ${btoa("me:postgres")}`, "Basic bWU6[redacted]M="],
    [{ "x-door": ["postgres"] }, { "x-door": ["[redacted]"] }],
    [
      { name: "X-Door", value: "postgres" },
      { name: "X-Door", value: "[redacted]" },
    ],
    [{ pin: 12345678 }, { pin: "[redacted]" }],
  ])("and goes from %j", async (given, wanted) => {
    expect(await shown(given, await postern.connect("weak"))).toEqual(wanted);
  });
});

describe("the marker", () => {
  test.each([
    [{ hooks: [{ url: "https://a.example/?k=[redacted]" }] }, "doc.hooks[0].url"],
    [{ "[redacted]": 1 }, "doc"],
    [{ url: "?k=%5Bredacted%5D" }, "doc.url"],
    ...["", "K", "K="].map((lead) => [{ content: btoa(`${lead}[redacted]\n`) }, "doc.content"]),
  ])("is not written in %j", async (doc, place) => {
    const { isError, text } = await open.call("write", { doc });
    expect([isError, api.requests]).toEqual([true, []]);
    expect(text).toContain(place);
    expect(text).toMatch(/Send only the fields.*was not sent/s);
  });

  test("is ordinary text where nothing can be redacted, or in another spelling", async () => {
    const client = await postern.connect("bare", { headers: { "x-tenant": "acme-corp" } });
    await client.call("write", { doc: ["[redacted]"] });
    await open.call("write", { doc: ["[REDACTED]"] });
    expect([bare.requests[0].body, api.requests[0].body]).toEqual(['["[redacted]"]', '["[REDACTED]"]']);
  });
});

describe("tokens", () => {
  test("one with expires_in: null is kept", async () => {
    issuer.answer = () => ({ json: { access_token: "lasting-Tk42", expires_in: null } });
    const client = await postern.connect("patient");
    await client.call("lasting");
    await client.call("lasting");
    expect([issuer.requests.length, api.requests.length]).toEqual([1, 2]);
  });

  test("a call that waits for another's token keeps its own timeout", async () => {
    const { promise, resolve } = Promise.withResolvers();
    issuer.answer = () => promise;
    const patient = (await postern.connect("patient")).call("slow");
    await expect.poll(() => issuer.requests.length).toBe(1);
    expect((await (await postern.connect("hasty")).call("slow")).text).toMatch(/timed out after 200 ms/);
    resolve({ json: { access_token: "slow-Tk42" } });
    expect((await patient).isError).toBe(false);
  });
});

import { gzipSync } from "node:zlib";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";
import { openApi } from "../requests/support.ts";

const SECRET = "k3y-0f-the-api-9f8e7d6c5b4a";
const [api, files] = [await startUpstream(), await startUpstream()];
const declared = ["X-Shelf", "Set-Cookie", "X-Auth-Token", "X-Pass-Phrase", "Date", "X-Owner-Email"];
const responses = {
  200: {
    content: { "application/json": {} },
    headers: Object.fromEntries(declared.map((name) => [name, {}])),
  },
};
const document = openApi("3.0.3", {
  "/x": {
    get: { operationId: "read", responses },
    head: { operationId: "head" },
    post: { operationId: "write", responses, requestBody: { content: { "application/json": {} } } },
  },
  "/curated": { get: { operationId: "curated", responses } },
  "/export": { get: { operationId: "export", responses: { 302: {} } } },
});
const spec = {
  specVersion: 1,
  secrets: [{ name: "KEY", hosts: [api.host] }],
  defaults: { http: { timeoutMs: 1500, maxResponseBytes: 100_000 } },
  api: {
    document: "openapi/a.json",
    baseUrl: api.url,
    expose: "all",
    headers: { "X-Pass-Phrase": "{{secrets.KEY}}", "X-Tenant": "acme" },
  },
  tools: [{ name: "curated", operation: "curated", output: { redact: ["email"], errorSelect: "why" } }],
};
const postern = await startPostern(
  {
    "specs/a.json": spec,
    "specs/fenced.json": { ...spec, allowedHosts: [api.host] },
    "specs/openapi/a.json": document,
  },
  { vars: { KEY: SECRET } },
);
const client = await postern.connect("a");
afterAll(() => Promise.all([postern, api, files].map((each) => each.close())));
beforeEach(() => {
  api.requests.length = files.requests.length = 0;
  files.answer = () => typed("text/csv", "a,b");
});

const typed = (type, body, more = {}) => ({ headers: { "content-type": type }, body, ...more });
function answered(reply, name = "read", input = {}, by = client) {
  api.answer = typeof reply === "function" ? reply : () => reply;
  return by.call(name, input);
}

describe("headers", () => {
  test.each(
    "x-total-count x-wp-totalpages x-next-token x-ms-continuation etag x-job-id operation-location retry-after content-range x-shelf".split(
      " ",
    ),
  )("%s is shown", async (name) => {
    expect((await answered({ json: {}, headers: { [name]: "VALUE" } })).text).toContain("VALUE");
  });

  test.each(
    "set-cookie x-auth-token x-pass-phrase x-next-access-token date x-request-id x-ratelimit-total x-cache-count".split(
      " ",
    ),
  )("%s is not", async (name) => {
    expect((await answered({ json: {}, headers: { [name]: "VALUE" } })).text).toBe("{}");
  });

  test("a credential in one is redacted, and `redact` covers them", async () => {
    const headers = { "x-shelf": `at ${SECRET}`, "x-owner-email": "PRIVATE" };
    const { text } = await answered({ json: {}, headers }, "curated");
    expect(text).toContain("at [redacted]");
    expect(text).not.toContain("PRIVATE");
  });

  test("a HEAD gives the size of the body", async () => {
    expect((await answered({ headers: { "content-length": "4711" } }, "head")).text).toContain("4711");
  });

  test.each([
    [412, "etag", true],
    [404, "etag", false],
    [405, "allow", true],
    [403, "x-ratelimit-reset", true],
    [503, "retry-after", true],
    [401, "www-authenticate", false],
  ])("on a %i, %s is shown: %s", async (status, name, isShown) => {
    const { text } = await answered({ status, headers: { [name]: "VALUE" } });
    expect(text.includes(`${name}: VALUE`)).toBe(isShown);
  });
});

describe("bodies", () => {
  const laidOut = '{\r\n  "a": 1.0\r\n}\r\n';
  const zipped = (name) => ({ headers: { "content-encoding": name }, body: gzipSync("unzipped") });
  test.each([
    ["JSON as text/plain", typed("text/plain", laidOut), laidOut],
    ["JSON as a download", typed("application/octet-stream", laidOut), laidOut],
    ["promised JSON that is labelled HTML", typed("text/html", laidOut), '{"a":1.0}'],
    ["a word that is labelled HTML", typed("text/html", "OK"), "OK"],
    ["x-gzip", zipped("x-gzip"), "unzipped"],
    ["GZIP", zipped("GZIP"), "unzipped"],
  ])("%s", async (_name, reply, text) => {
    expect(await answered(reply)).toMatchObject({ isError: false, text });
  });

  test.each([
    ["application/pdf; charset=utf-8", "%PDF-1.4"],
    ["application/octet-stream", "%PDF-1.4"],
    ["application/x-gzip; charset=iso-8859-1", gzipSync("a")],
    ["application/vnd.ms-excel; charset=iso-8859-1", Buffer.from([0xd0, 0xcf, 0x11, 0])],
  ])("%s is bytes", async (type, body) => {
    const [block] = (await answered(typed(type, body))).content;
    expect(block.resource.blob).toBe(Buffer.from(body).toString("base64"));
  });

  test("a web page in place of JSON is an error, and leaves a write in doubt", async () => {
    expect(await answered(typed("text/html", "<!DOCTYPE html><p>Sign in"), "write")).toMatchObject({
      isError: true,
      text: expect.stringMatching(/HTML page.*may have happened/s),
    });
  });

  test.each([
    ["bytes 0-2/10", true],
    ["bytes 7-9/10", true],
    ["bytes 0-2/3", false],
  ])("a 206 of %s is marked as a part: %s", async (range, isPart) => {
    const { text } = await answered({ status: 206, headers: { "content-range": range }, body: "abc" });
    expect([text.includes("only a range"), text.includes(range)]).toEqual([isPart, true]);
  });

  const endless = (type, text) => (_, response) =>
    void response.writeHead(200, { "content-type": type }).write(text);
  test.each([
    ["text/event-stream", `data: 1\n\ndata: ${SECRET.slice(0, -1)}`, "data: 1\n\ndata: "],
    ["application/json", '{"a":1}\n{"a":2}\n', '{"a":1}\n{"a":2}\n'],
  ])("an endless %s gives what had arrived", async (type, sent, shown) => {
    const { isError, content } = await answered(endless(type, sent));
    expect([isError, content[0].text]).toEqual([false, shown]);
    expect(content[1].text).toContain("had not ended");
  });

  test.each([
    ["half of a JSON value", '[\n{"a":1},\n', "read"],
    ["a stream that cannot be redacted", '{"email":"PRIVATE"}\n', "curated"],
  ])("%s is a timeout", async (_name, sent, tool) => {
    expect((await answered(endless("application/json", sent), tool)).text).toMatch(
      /^The API timed out[^{]*$/,
    );
  });
});

test.each([
  [
    { json: { message: "No such sort: nme\n  at PRIVATE (a.js:1)", sql: "PRIVATE" } },
    "read",
    "No such sort: nme",
  ],
  [{ json: { error: { message: `Bad ${SECRET}`, stack: "PRIVATE" } } }, "read", "Bad [redacted]"],
  [{ json: { detail: "No postgres://app:PRIVATE@db/x" } }, "read", "No postgres://db/x"],
  [{ json: { why: "Bad date.", message: "PRIVATE" } }, "curated", "Bad date."],
  [typed("text/plain", "panic: no id\n\ngoroutine 1 [running]:\nPRIVATE"), "read", "panic: no id"],
  [
    typed("text/xml", "<Fault><faultstring>Bad id</faultstring><detail>PRIVATE</detail></Fault>"),
    "read",
    "Bad id",
  ],
  [typed("text/html", "<p>PRIVATE"), "read", "Try again later."],
])("a 5xx shows its message alone: %j", async (reply, tool, message) => {
  const { text } = await answered({ ...reply, status: 500 }, tool);
  expect(text).toContain(message);
  expect(text).not.toContain("PRIVATE");
});

describe("redirects", () => {
  const redirect = (status, location) => (request) =>
    request.path === "/moved" ? { json: { id: 7 } } : { status, headers: { location } };
  const write = (status, location) =>
    answered(redirect(status, location), "write", { requestBody: { a: 1 } });

  test.each([307, 308])("a write follows a %i within its origin", async (status) => {
    expect(await write(status, "/moved")).toMatchObject({ isError: false, text: '{"id":7}' });
    expect(api.requests[1]).toMatchObject({ method: "POST", body: '{"a":1}' });
  });

  test.each([
    [303, "/orders/7", false, "/orders/7"],
    [303, "/users/sign_in?next=/x", true, "may have happened"],
    [302, "/moved", true, "may have happened"],
    [307, `${files.url}/x?sig=1`, true, "did not happen"],
  ])("a write does not follow a %i to %s", async (status, location, isError, words) => {
    expect(await write(status, location)).toMatchObject({ isError, text: expect.stringContaining(words) });
    expect([api.requests.length, files.requests.length]).toEqual([1, 0]);
  });

  test.each([
    ["read", "/f?X-Amz-Signature=1"],
    ["export", "/f"],
  ])("%s downloads %s with nothing of its request", async (tool, url) => {
    expect((await answered(redirect(302, files.url + url), tool)).text).toBe("a,b");
    expect(files.requests).toMatchObject([{ url }]);
    expect(JSON.stringify(files.requests[0].headers)).not.toMatch(/k3y|acme/);
  });

  test("a download that leads back to the API gets no credential there", async () => {
    files.answer = redirect(302, `${api.url}/moved`);
    await answered(redirect(302, `${files.url}/f?sig=1`));
    expect(api.requests.map(({ headers }) => headers["x-pass-phrase"])).toEqual([SECRET, undefined]);
  });

  test.each([
    ["that holds a credential", "a", `/f?token=${SECRET}`],
    ["outside allowedHosts", "fenced", "/f?sig=1"],
  ])("a URL %s is not fetched", async (_name, server, url) => {
    const { isError } = await answered(
      redirect(302, files.url + url),
      "read",
      {},
      await postern.connect(server),
    );
    expect([isError, files.requests]).toEqual([true, []]);
  });
});

import { deflateSync, gzipSync } from "node:zlib";
import { afterAll, describe, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { REDACTION_NOTE } from "../../support/redaction.ts";
import { startUpstream } from "../../support/upstream.ts";

const SECRET = "hunter2/hunter2+x";
const upstream = await startUpstream();
const tool = (name, output, http = "") =>
  `  - { name: ${name}, http: { url: "${upstream.url}/x", ${http} }, output: ${output} }`;
const postern = await startPostern(
  {
    "specs/a.yaml": `
specVersion: 1
secrets: [KEY]
defaults: { http: { maxResponseBytes: 100000 } }
tools:
${tool("plain", "{}")}
${tool("raw", "{ raw: true }")}
${tool("small", "{ maxOutputChars: 300 }")}
${tool("redacting", "{ redact: [email] }")}
${tool("selecting", '{ select: "{id: id}" }')}
${tool("explaining", '{ select: id, errorSelect: "reason" }')}
${tool("sorting", '{ select: "{ids: sort_by(items[?id > `5`], &id)[].id, text: to_string(items[0].id)}" }')}
${tool("typed", "{ schema: { type: object, properties: { id: { type: integer } }, required: [id] }, onStatus: { 404: Gone. } }")}
${tool("typed_list", "{ schema: { type: array, items: { type: integer } } }")}
${tool("hasty", "{}", "timeoutMs: 200")}
${tool("following", "{}", "followRedirects: 2")}
${tool("write", "{}", "method: POST, timeoutMs: 500")}
`,
  },
  { vars: { KEY: SECRET } },
);
const client = await postern.connect("a");
afterAll(() => Promise.all([postern.close(), upstream.close()]));

function answered(reply, name = "plain", by = client) {
  upstream.answer = typeof reply === "function" ? reply : () => reply;
  return by.call(name);
}
const typed = (type, body, more = {}) => ({ headers: { "content-type": type }, body, ...more });
const json = (body, more) => typed("application/json", body, more);

describe("a success", () => {
  test.each([
    [
      "JSON is compact, digit for digit",
      json('{ "a b": [10.50, 7318349394477056123] }'),
      "plain",
      '{"a b":[10.50,7318349394477056123]}',
    ],
    ["raw keeps the layout", json('{ "a": 1 }'), "raw", '{ "a": 1 }'],
    ["a BOM goes", json('\uFEFF{"a":1}'), "plain", '{"a":1}'],
    ["broken JSON is text", json("{oops"), "plain", "{oops"],
    ["UTF-16 is decoded", typed("text/plain; charset=utf-16le", Buffer.from("é", "utf16le")), "plain", "é"],
    ["untyped text is text", { body: "hello" }, "plain", "hello"],
    ["no body says its status", { status: 202 }, "plain", "The API answered 202, with no content."],
    [
      "gzip is undone",
      { headers: { "content-encoding": "gzip", "content-type": "application/json" }, body: gzipSync("[1]") },
      "plain",
      "[1]",
    ],
    [
      "fields go at any depth, in any case",
      { json: { a: [{ Email: "x", b: null }], email: "y" } },
      "redacting",
      '{"a":[{"b":null}]}',
    ],
    [
      "select reads JSON under any type",
      typed("text/plain", '{"id":7318349394477056123,"b":2}'),
      "selecting",
      '{"id":7318349394477056123}',
    ],
    ["no match is null", { json: [] }, "explaining", "null"],
    [
      "64-bit ids filter, sort and print exactly",
      json(
        '{"items":[{"id":7318349394477056125},{"id":1},{"id":7318349394477056123},{"id":7318349394477056124}]}',
      ),
      "sorting",
      '{"ids":[7318349394477056123,7318349394477056124,7318349394477056125],"text":"7318349394477056125"}',
    ],
    [
      "Location and the next page follow, and no other header",
      {
        json: 1,
        headers: {
          location: "/x/1",
          link: `<https://a.example/?p=1>; rel="prev", <https://a.example/?p=3&k=${encodeURIComponent(SECRET)}>; rel="next"`,
          "x-other": "no",
        },
      },
      "plain",
      `1\nLocation: /x/1\nNext page: https://a.example/?p=3&k=[redacted]\n${REDACTION_NOTE}\nThis may be one page of several. Look for paging arguments before you take it for all.`,
    ],
  ])("%s", async (_name, reply, name, text) => {
    expect(await answered(reply, name)).toMatchObject({ isError: false, text });
  });

  test.each([
    ["audio/wav", { type: "audio", data: "AP8=", mimeType: "audio/wav" }],
    [
      "application/pdf",
      { type: "resource", resource: { uri: "postern://a/plain", mimeType: "application/pdf", blob: "AP8=" } },
    ],
  ])("%s becomes its block", async (type, block) => {
    expect((await answered(typed(type, Buffer.from([0, 255])))).content).toEqual([block]);
  });

  test("long JSON stays valid, holds back its cursor and says what went", async () => {
    const items = Array.from({ length: 100 }, (_, id) => ({ id, name: "x".repeat(20) }));
    const [body, note] = (await answered({ json: { items, nextCursor: "abc" } }, "small")).content;
    expect(JSON.parse(body.text)).toEqual({ items: items.slice(0, 7) });
    expect(note.text).toMatch(/lacks nextCursor; items has 1-7 of 100 items\..*\nmore: \S+$/s);
  });

  test("a secret is redacted before the text is cut", async () => {
    const { text } = await answered(typed("text/plain", "x".repeat(290) + SECRET + "y".repeat(50)), "small");
    expect(text).toContain("x[red");
    expect(text).not.toContain("hunter");
  });
});

describe.each(["2026", "2025"])("structured output, through the %s client", async (via) => {
  const listing = await postern.connect("a", { via });
  await listing.list(); // from here on, the client checks results against their schemas

  test("is sent where it matches, and is an error where it does not", async () => {
    expect((await answered({ json: { id: 1 } }, "typed", listing)).structuredContent).toEqual({ id: 1 });
    expect((await answered({ json: { id: "x" } }, "typed", listing)).text).toMatch(
      /does not match.*id must be an integer/,
    );
    expect(await answered({ json: [1] }, "typed_list", listing)).toMatchObject({
      isError: false,
      text: "[1]",
    });
  });

  test("does not spoil an onStatus answer", async () => {
    expect(await answered({ status: 404 }, "typed", listing)).toMatchObject({
      isError: false,
      text: "Gone.",
    });
  });
});

describe("a failure says what to do, and no more than it should", () => {
  const hang = () => undefined;
  const reset = (_, response) =>
    void response.writeHead(200, { "content-length": 50 }).write("[", () => response.destroy());
  const refusal = {
    status: 422,
    json: { error: { code: "bad", message: "No.", input: "PRIVATE" }, email: "PRIVATE", reason: "Why." },
  };
  test.each([
    ["404", { status: 404, json: { message: "No pet." } }, "plain", /404: not found.*No pet/s],
    ["429", { status: 429, headers: { "retry-after": "7" } }, "plain", /rate limiting.*Wait 7 seconds/],
    ["500", { status: 500, json: { query: "PRIVATE" } }, "plain", /500.*Try again later/],
    ["a stack trace", { status: 400, json: { message: "Bad.", stack: "PRIVATE" } }, "plain", /"Bad\."/],
    [
      "a stack trace in text",
      typed("text/plain", "Bad.\n    at PRIVATE (a.js)", { status: 400 }),
      "plain",
      /Bad\.$/,
    ],
    ["an echoed URL", { status: 400, json: { message: `Bad ${upstream.url}/x` } }, "plain", /Bad \/x/],
    ["an excerpt under select", refusal, "selecting", /{"error":{"code":"bad","message":"No\."}}/],
    ["an excerpt under errorSelect", refusal, "explaining", /"Why\."/],
    ["an excerpt under redact", { status: 400, json: { email: "PRIVATE", a: 1 } }, "redacting", /{"a":1}/],
    ["text under redact", typed("text/csv", "email\nPRIVATE"), "redacting", /withheld/],
    ["error text under redact", typed("text/plain", "email PRIVATE", { status: 400 }), "redacting", /400/],
    ["a secret in bytes", typed("application/zip", `PRIVATE ${SECRET}`), "plain", /withheld/],
    ["a timeout", hang, "hasty", /timed out.*200 ms/],
    ["a body too large", json("1".repeat(100_001)), "plain", /too large: over 100000 bytes/],
    [
      "a body too large once unzipped",
      { headers: { "content-encoding": "gzip" }, body: gzipSync(Buffer.alloc(5e6)) },
      "plain",
      /too large/,
    ],
    [
      "a compression that was not asked for",
      { headers: { "content-encoding": "deflate" }, body: deflateSync("1") },
      "plain",
      /not asked for/,
    ],
    ["a body that breaks off", reset, "plain", /broke off/],
    ["a redirect loop", { status: 302, headers: { location: "/x" } }, "following", /302, a redirect to \/x/],
    [
      "nesting without end",
      json("[".repeat(40_000) + "]".repeat(40_000)),
      "plain",
      /nested too deeply|Shortened/,
    ],
    ["a refused write", { status: 409 }, "write", /did not happen/],
    ["a write that fails", { status: 503 }, "write", /may have happened/],
    ["a write that times out", hang, "write", /may have happened/],
    ["a write whose answer is too large", json("1".repeat(100_001)), "write", /did happen: do not repeat/],
  ])("%s", async (_name, reply, name, words) => {
    const { text, isError } = await answered(reply, name);
    expect(text).toMatch(words);
    expect(text).not.toMatch(/PRIVATE|127\.0\.0\.1/);
    expect(isError).toBe(true);
  });
});

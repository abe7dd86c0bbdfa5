import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { REDACTION_NOTE } from "../../support/redaction.ts";
import { startUpstream } from "../../support/upstream.ts";

const anySecret = fc
  .string({ unit: fc.constantFrom(...'abXY019-_+/=&%"\\ .$é€'), minLength: 12, maxLength: 40 })
  .filter((text) => text === text.trim());
const base64 = (text, alphabet = "base64") => Buffer.from(text).toString(alphabet);

const ENCODINGS = {
  literal: (text) => text,
  percent: encodeURIComponent,
  "percent, in lower case": (text) => encodeURIComponent(text).replace(/%../g, (code) => code.toLowerCase()),
  "percent, but for slashes": (text) => encodeURIComponent(text).replaceAll("%2F", "/"),
  "percent, twice": (text) => encodeURIComponent(encodeURIComponent(text)),
  form: (text) => new URLSearchParams({ x: text }).toString().slice(2),
  "JSON in a string": (text) => JSON.stringify(text).slice(1, -1).replaceAll("/", "\\/"),
  HTML: (text) => text.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("/", "&#x2F;"),
  base64,
  hex: (text) => Buffer.from(text).toString("hex").toUpperCase(),
  "wrapped base64": (text) => base64(text).replace(/^.{16}(?=.{4})/, "$&\r\n"),
  "wrapped base64 in JSON": (text) => base64(text).replace(/^.{16}(?=.{4})/, "$&\\n"),
  "base64 of UTF-16": (text) => Buffer.from(text, "utf16le").toString("base64"),
  base64url: (text) => base64(text, "base64url"),
  "percent-encoded base64": (text) => encodeURIComponent(base64(text)),
  "Basic, as the password": (text) => base64(`me:${text}`),
  "Basic, one place on": (text) => base64(`you:${text}`),
  "Basic, two places on": (text) => base64(`them:${text}`),
  "Basic, as the user": (text) => base64(`${text}:`),
};

const escapeAll = (text) =>
  `"${text
    .split("")
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .join("")}"`;

const secrets = await fc.sample(anySecret, { seed: 1, numRuns: 25 });
const vars = {
  PIN: "12345678",
  HEADER: "Bearer tokenOfHeader",
  PAIR: "someone:wordOfPair",
  ...Object.fromEntries(secrets.map((secret, index) => [`S${index}`, secret])),
};
const upstream = await startUpstream();
const http = { url: upstream.url };
const tools = [
  { name: "read", http },
  { name: "select", http, output: { select: "values(@)[][]" } },
  { name: "guarded", http: { ...http, method: "POST" }, confirm: { preview: { http } } },
];
const postern = await startPostern(
  { "specs/a.json": { specVersion: 1, secrets: Object.keys(vars), tools } },
  { vars },
);
const client = await postern.connect("a");
afterAll(() => Promise.all([postern.close(), upstream.close()]));

const json = (body, status = 200) => ({ status, headers: { "content-type": "application/json" }, body });
const asJson = (text) => JSON.stringify(text);
const inKeyAndValue = (literal) => `{${literal}:[${literal}]}`;

/** Each way out: the tool, the API's reply with `text` in it, and how often `text` is shown. */
const OUTPUTS = [
  ["read", (text) => ({ headers: { "content-type": "text/plain" }, body: text }), 1],
  ["read", (text) => json(inKeyAndValue(asJson(text).replaceAll("/", "\\/"))), 2],
  ["read", (text) => json(inKeyAndValue(escapeAll(text))), 2],
  ["read", (text) => json(inKeyAndValue(asJson(text)), 400), 2],
  ["select", (text) => json(inKeyAndValue(asJson(text))), 1],
  ["guarded", (text) => json(asJson(text)), 1],
];

test.each(Object.entries(ENCODINGS))("no secret survives as %s", async (_name, encode) => {
  for (const [index, secret] of secrets.entries()) {
    const [tool, reply, times] = OUTPUTS[index % OUTPUTS.length];
    upstream.answer = () => reply(`<${encode(secret)}>`);
    const { text } = await client.call(tool);
    // Of base64, the few characters that also depend on the neighbouring bytes stay.
    expect(text.match(/<[^<>]{0,7}\[redacted\][^<>]{0,12}>/g)).toHaveLength(times);
  }
});

test("no secret survives in Location, Link or the log", async () => {
  for (const secret of secrets) {
    const target = `https://a.example/?key=${encodeURIComponent(secret)}`;
    upstream.answer = () => ({ json: 1, headers: { location: target, link: `<${target}>; rel=next` } });
    expect((await client.call("read")).text).toBe(
      `1\nLocation: https://a.example/?key=[redacted]\nNext page: https://a.example/?key=[redacted]\n${REDACTION_NOTE}\nThis may be one page of several. Look for paging arguments before you take it for all.`,
    );
  }
  // Log lines arrive later than answers, and in order.
  await client.call("last_call").catch(() => {});
  await expect.poll(() => postern.logs.join()).toContain('"outcome":"unknown_tool"');
  for (const form of secrets.flatMap((secret) => [secret, encodeURIComponent(secret)]))
    expect(postern.logs.join()).not.toContain(form);
});

test("a secret of digits is redacted as a number, and the JSON stays valid", async () => {
  upstream.answer = () => json('{"pin":12345678,"n":1}');
  expect((await client.call("read")).content[0].text).toBe('{"pin":"[redacted]","n":1}');
});

test("of a secret that is a whole header or a pair, the token alone is redacted too", async () => {
  upstream.answer = () => json('["tokenOfHeader","wordOfPair"]');
  expect((await client.call("read")).content[0].text).toBe('["[redacted]","[redacted]"]');
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readJson } from "../../../src/worker/results/json-body.ts";
import { redactorFor } from "../../../src/worker/results/redactor.ts";
import { shorten } from "../../../src/worker/results/shorten.ts";

const secrets = fc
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

test.each(Object.entries(ENCODINGS))("no secret survives as %s", (_name, encode) => {
  fc.assert(
    fc.property(secrets, (secret) => {
      const redactor = redactorFor([secret]);
      const echoed = `<${encode(secret)}>`;
      // Of base64, what also depends on the neighbouring bytes stays.
      const redacted = /^<\S{0,7}\[redacted\]\S{0,12}>$/;
      expect(redactor.redact(echoed)).toMatch(redacted);
      for (const literal of [
        JSON.stringify(echoed),
        JSON.stringify(echoed).replaceAll("/", "\\/"),
        escapeAll(echoed),
      ]) {
        const { text, value } = readJson(`{${literal}:[${literal}]}`, redactor);
        expect(Object.entries(value).flat(2)).toEqual([
          expect.stringMatching(redacted),
          expect.stringMatching(redacted),
        ]);
        expect(JSON.parse(text)).toEqual(value);
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("a secret of digits is redacted as a number, and the JSON stays valid", () => {
  expect(readJson('{"pin":12345678,"n":1}', redactorFor(["12345678"])).text).toBe(
    '{"pin":"[redacted]","n":1}',
  );
});

test("shortened JSON is valid and within its limit, and says so whenever it differs", () => {
  fc.assert(
    fc.property(
      fc.jsonValue({ depthSize: "large", stringUnit: "binary" }),
      fc.integer({ min: 10, max: 400 }),
      (value, limit) => {
        const { text, cuts } = shorten(value, limit);
        expect(text.length).toBeLessThanOrEqual(limit);
        expect(JSON.stringify(JSON.parse(text)) !== JSON.stringify(value)).toBe(cuts.length > 0);
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

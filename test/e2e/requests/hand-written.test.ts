import * as fc from "fast-check";
import { afterAll, beforeEach, expect, test } from "vitest";
import { callMessage, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const postern = await startPostern({
  "specs/a.yaml": `
specVersion: 1
tools:
  - name: everywhere
    input: { type: object, properties: { text: { type: string } } }
    http:
      method: POST
      url: ${upstream.url}/a/{{ input.text }}/z?fixed=1&in-url={{input.text}}
      query: { q: "<{{input.text}}>" }
      headers: { X-Text: "{{input.text}}", X-Version: 1.10 }
      body: { lone: "{{input.text}}", nested: ["\\\\{{ {{input.text}}"] }
  - name: optional
    input:
      type: object
      properties:
        tags: { type: array, items: { type: string }, uniqueItems: true }
        note: { type: [string, "null"] }
        count: { type: integer, minimum: 1, maximum: 20 }
        id: { type: integer, format: int64 }
        ratio: { type: number }
        email: { type: string, format: email }
        word: { type: string, pattern: "^([a-z]+)*$" }
        kind: { enum: [a, b] }
        tree: { $ref: "#/$defs/tree" }
      $defs:
        tree: { type: object, properties: { size: { type: integer }, inner: { $ref: "#/$defs/tree" } } }
    http:
      method: PATCH
      url: ${upstream.url}/optional
      query: { tag: "{{input.tags}}", count: "{{input.count}}" }
      body: { note: "{{input.note}}", id: "{{input.id}}", ratio: "{{input.ratio}}", tree: "{{input.tree}}" }
  - name: literals
    http: { method: POST, url: "${upstream.url}", body: { id: 7318349394477056123, text: "7318349394477056123" } }
  - name: form
    input: { type: object, properties: { name: { type: string } } }
    http: { method: POST, url: "${upstream.url}/form", form: { name: "{{input.name}}", meta: { by: agent } } }
`,
});
const client = await postern.connect("a");
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => void (upstream.requests.length = 0));

async function sent(name, input) {
  expect(await client.call(name, input)).toMatchObject({ isError: false });
  return upstream.requests.at(-1);
}

test("hints come from the method", async () => {
  expect((await client.list())[1].annotations).toEqual({
    readOnlyHint: false,
    destructiveHint: true,
    idempotentHint: false,
    openWorldHint: true,
  });
});

test("no argument leaves its place in a URL, header or body", async () => {
  const pieces = fc.constantFrom(
    ..."/\\?#&=%+ ;\"'{}.\r\né😀",
    "..",
    "%2e",
    "%2F",
    "{{secrets.X}}",
    "\r\nX-Evil: 1",
    "a",
  );
  const texts = fc.array(pieces, { maxLength: 5 }).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      upstream.requests.length = 0;
      const mustRefuse = /^\.{0,2}$|[\r\n]/.test(text);
      const { isError } = await client.call("everywhere", { text });
      const seen = upstream.requests.map(({ url, query, headers, body }) => ({
        segments: url.split("?")[0].split("/").map(decodeURIComponent),
        query: [...query],
        header: Buffer.from(headers["x-text"], "latin1").toString(),
        body: JSON.parse(body),
      }));
      const expected = {
        segments: ["", "a", text, "z"],
        query: [
          ["fixed", "1"],
          ["in-url", text],
          ["q", `<${text}>`],
        ],
        header: text.trim(),
        body: { lone: text, nested: [`{{ ${text}`] },
      };
      expect({ isError, seen }).toEqual({ isError: mustRefuse, seen: mustRefuse ? [] : [expected] });
    }),
    { seed: 1, numRuns: 150 },
  );
});

test("a header keeps its written spelling", async () => {
  expect((await sent("everywhere", { text: "a" })).headers["x-version"]).toBe("1.10");
});

test.each([
  ["absent arguments are left out", {}, "/optional", "{}"],
  ["a list repeats its parameter", { tags: ["a", "b c"] }, "/optional?tag=a&tag=b%20c", "{}"],
  ["null is absent in a query and data in a body", { count: null, note: null }, "/optional", '{"note":null}'],
  ["digits go as a 64-bit number", { id: "7318349394477056123" }, "/optional", '{"id":7318349394477056123}'],
  ["a huge float is no integer", { ratio: 6.02e23 }, "/optional", '{"ratio":6.02e+23}'],
  [
    "JSON text stands for a list or an object",
    { tags: '["a"]', tree: '{"size":1}' },
    "/optional?tag=a",
    '{"tree":{"size":1}}',
  ],
])("%s", async (_name, input, url, body) => {
  expect(await sent("optional", input)).toMatchObject({ url, body });
});

test("a long decimal goes digit for digit", async () => {
  await postern.post(
    "a",
    JSON.stringify(callMessage("optional", { ratio: 0 })).replace(":0", ":0.12345678901234567891"),
  );
  expect(upstream.requests[0].body).toBe('{"ratio":0.12345678901234567891}');
});

test("a long integer in the spec keeps its digits and its type", async () => {
  expect((await sent("literals")).body).toBe('{"id":7318349394477056123,"text":"7318349394477056123"}');
});

test("a form nests with brackets", async () => {
  const { body, headers } = await sent("form", { name: "a&b" });
  expect([headers["content-type"], body]).toEqual([
    "application/x-www-form-urlencoded",
    "name=a%26b&meta%5Bby%5D=agent",
  ]);
});

const nested = (depth) => (depth === 0 ? {} : { inner: nested(depth - 1) });

test.each([
  [{ cuont: 1 }, 'cuont is not a known argument. Did you mean "count"?'],
  [{ count: "3" }, 'count must be an integer, at least 1, at most 20; got the string "3".'],
  [{ count: 21, kind: "c" }, 'got the number 21.\n- kind must be one of "a", "b"; got the string "c".'],
  [
    { id: 2 ** 60 },
    "id is an integer beyond 2^53, which may have been rounded. Send its digits as a string.",
  ],
  [{ id: "1.0" }, "id must be an integer"],
  [{ email: "nobody" }, "in email format"],
  [{ word: `${"a".repeat(5000)}!` }, "word must be a string, matching ^([a-z]+)*$"],
  [{ tags: ["a", "a"] }, "without repeats"],
  [{ tree: { inner: { size: "x" } } }, "tree.inner.size must be an integer"],
  [{ tree: nested(70) }, "nested more than 64 deep"],
])("refuses bad arguments %#, saying why", async (input, words) => {
  const result = await client.call("optional", input);
  expect(result.text).toContain(words);
  expect(result.text).toContain("not sent");
  expect(upstream.requests).toEqual([]);
});

test("an absent argument in a path refuses the call", async () => {
  expect((await client.call("everywhere", {})).text).toMatch(/^text is required/);
});

import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { parseExact } from "../../../src/formats/json/exact.ts";
import { sliceJson, sliceText } from "../../../src/formats/json/slice.ts";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const tool = (name, rest, http = "") =>
  `  - { name: ${name}, http: { url: "${upstream.url}/x", ${http} }, ${rest} }`;
const small = (output = "") => `output: { maxOutputChars: 300, ${output} }`;
const document = {
  openapi: "3.1.0",
  info: { title: "Tracker", version: "1" },
  servers: [{ url: upstream.url }],
  paths: { "/x": { get: { operationId: "list", responses: { 200: { description: "" } } } } },
};
const postern = await startPostern({
  "specs/a.yaml": `
specVersion: 1
tools:
${tool("read", small())}
${tool("once", small("more: false"))}
${tool("write", small(), "method: POST")}
${tool("own", `${small()}, input: { type: object, properties: { more: { type: string } } }`, 'query: { more: "{{input.more}}" }')}
${tool("typed", small("schema: { type: object, properties: { items: { type: array } }, required: [items, total] }"))}
${tool("typed_list", small("schema: { type: array }"))}
`,
  "specs/openapi/b.json": JSON.stringify(document),
  "specs/b.yaml": "specVersion: 1\napi: { document: ./openapi/b.json, expose: all }",
  "specs/c.yaml": "specVersion: 1\nlisting: search\napi: { document: ./openapi/b.json, expose: all }",
});
const [client, generated, searching] = await Promise.all(
  ["a", "b", "c"].map((name) => postern.connect(name)),
);
afterAll(() => Promise.all([postern.close(), upstream.close()]));

const moreIn = ({ content }) => /^more: (\S+)$/.exec(content[1]?.text.split("\n").at(-1))?.[1];
const dataOf = ({ content }) => parseExact(content[0].text);
const records = (count, more = {}) =>
  Array.from({ length: count }, (_, id) => ({ id, name: `n${id}`, ...more }));
const serve = (json) => (upstream.answer = () => ({ json }));

async function follow(name, input = {}, by = client, argument = "more") {
  const parts = [await by.call(name, input)];
  for (let more; (more = moreIn(parts.at(-1)));)
    parts.push(await by.call(name, { ...input, [argument]: more }));
  expect(parts.filter(({ isError }) => isError)).toEqual([]);
  return parts;
}

/** `position` says which list item or string the part continues. */
function join(before, part, [index, ...within]) {
  if (before === undefined) return part;
  if (typeof part === "string") return before + part;
  if (!Array.isArray(part)) {
    const joined = Object.entries(part).map(([key, field]) => [
      key,
      Object.hasOwn(before, key) ? join(before[key], field, within) : field,
    ]);
    return Object.fromEntries([...Object.entries(before), ...joined]);
  }
  return [...before.slice(0, index), join(before[index], part[0], within), ...part.slice(1)];
}

test("the slices of any JSON value or text join to the whole", async () => {
  const values = fc.oneof(
    fc.jsonValue({ depthSize: "large", stringUnit: "binary" }),
    fc.array(fc.jsonValue(), { size: "medium" }),
  );
  await fc.assert(
    fc.property(values, fc.integer({ min: 1, max: 400 }), (value, limit) => {
      let whole;
      for (let position = []; position;) {
        const slice = sliceJson(value, position, limit);
        [whole, position] = [join(whole, slice.value, position), slice.next];
      }
      expect(JSON.parse(JSON.stringify(whole))).toEqual(JSON.parse(JSON.stringify(value)));
      const text = JSON.stringify(value);
      let joined = "";
      for (let position = []; position;) {
        const slice = sliceText(text, position, limit);
        expect(slice.value.isWellFormed()).toBe(true);
        [joined, position] = [joined + slice.value, slice.next];
      }
      expect(joined).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("following more gives every record once and in order, across pages, and no early way past them", async () => {
  const names = fc.array(fc.string({ unit: "binary", maxLength: 20 }), { maxLength: 40, size: "max" });
  await fc.assert(
    fc.asyncProperty(names, fc.integer({ min: 5, max: 25 }), fc.boolean(), async (all, size, isWrapped) => {
      const items = all.map((name, index) => ({
        id: JSON.rawJSON(`${7318349394477056123n + BigInt(index)}`),
        name,
      }));
      upstream.answer = ({ query }) => {
        const end = Number(query.get("page") ?? 1) * size;
        const link = `<${upstream.url}/x?page=${end / size + 1}>; rel="next"`;
        const page = items.slice(end - size, end);
        const json = isWrapped ? { requestId: crypto.randomUUID(), items: page } : page;
        return { json, headers: end < items.length ? { link } : {} };
      };
      const parts = await follow("read");
      expect(
        JSON.stringify(parts.map(dataOf).flatMap((data) => (isWrapped ? (data.items ?? []) : data))),
      ).toBe(JSON.stringify(items));
      for (const { text, content } of parts) {
        expect(content[0].text.length).toBeLessThanOrEqual(300);
        expect(text).not.toMatch(/has changed|Next page.*Shortened/s);
      }
    }),
    { seed: 1, numRuns: 12 },
  );
});

test("a long text, alone or in an object, comes in exact pieces that say they are cut", async () => {
  const body = 'é😀"\n'.repeat(200);
  upstream.answer = () => ({ body, headers: { "content-type": "text/plain" } });
  expect((await follow("read")).map(({ content }) => content[0].text).join("")).toBe(body);
  serve({ body, id: 1 });
  const parts = await follow("read");
  expect(dataOf(parts[0]).id).toBe(1);
  expect(parts.map((part) => dataOf(part).body).join("")).toBe(body);
  for (const { text } of parts) expect(text).toMatch(/CUT\. Never write it back/);
});

test("a change is reported, and a forged or foreign more is refused unsent", async () => {
  serve(records(40));
  const more = moreIn(await client.call("read"));
  serve(records(40).slice(1));
  expect((await client.call("read", { more })).text).toMatch(/has changed/);
  upstream.requests.length = 0;
  for (const [name, input] of [
    ["read", { more: `1${more}` }],
    ["read", { more: 5 }],
    ["typed", { more }],
  ])
    expect(await client.call(name, input)).toMatchObject({
      isError: true,
      text: expect.stringMatching(/does not belong/),
    });
  expect(upstream.requests).toEqual([]);
  for (const absent of ["", null]) expect((await client.call("read", { more: absent })).isError).toBe(false);
});

test("a write, or a read without more, marks its cut and offers nothing", async () => {
  serve({ body: "x".repeat(1000) });
  const [write, once] = [await client.call("write"), await client.call("once")];
  expect(write.text).toMatch(/x…\[cut\]"}.*The write is done/s);
  expect([moreIn(write), moreIn(once)]).toEqual([undefined, undefined]);
});

test("a tool's own more still reaches the API", async () => {
  serve(records(40));
  expect((await follow("own", { more: "yes" }, client, "_more")).flatMap(dataOf)).toEqual(records(40));
  expect(upstream.requests.at(-1).query.get("more")).toBe("yes");
});

test.each(["2026", "2025"])("structured content says that it is a part, to the %s client", async (via) => {
  const checking = await postern.connect("a", { via });
  await checking.list();
  for (const [name, json] of [
    ["typed", { total: 40, items: records(40) }],
    ["typed_list", records(40)],
  ]) {
    serve(json);
    for (const part of await follow(name, {}, checking))
      expect(JSON.stringify(part.structuredContent)).toContain("_incomplete");
  }
});

test("a long list is thinned, and fields brings back what went", async () => {
  const user = { login: "ada", id: 1, bio: "b".repeat(700) };
  serve({ total: 30, items: records(30, { body: "x".repeat(900), user }) });
  const thinned = await generated.call("list");
  expect(dataOf(thinned)).toEqual({ total: 30, items: records(30, { user: { login: "ada", id: 1 } }) });
  expect(thinned.text).toMatch(/omits body; has only ids and names in user/);
  const parts = await follow("call_read_tool", { name: "list", fields: ["items[].body"] }, searching);
  expect(parts.flatMap((part) => dataOf(part).items)).toEqual(Array(30).fill({ body: "x".repeat(900) }));
});

test("fields finds the records in an envelope, and says what is there", async () => {
  serve({ total: 2, items: records(2) });
  expect((await generated.call("list", { fields: ["name"] })).text).toBe(
    '{"total":2,"items":[{"name":"n0"},{"name":"n1"}]}',
  );
  expect((await generated.call("list", { fields: ["nam"] })).text).toMatch(
    /"n1".*No field matches nam\. There are: total, items, items\.id, items\.name/s,
  );
});

test("bytes over the limit are described, unless a model can take them as an image", async () => {
  const bytes = (type) =>
    (upstream.answer = () => ({ body: Buffer.alloc(5000, 255), headers: { "content-type": type } }));
  bytes("application/zip");
  expect((await client.call("read")).text).toMatch(/5,000 bytes of application\/zip/);
  bytes("image/png");
  expect((await client.call("read")).content[0].type).toBe("image");
});

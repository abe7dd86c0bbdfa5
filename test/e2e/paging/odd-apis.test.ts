import { afterAll, beforeEach, expect, test } from "vitest";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";
import { query, recordsUpTo, startPaging, TEXT } from "./support.ts";

const api = await startUpstream();
const read = (operationId, ...parameters) => [`/${operationId}`, { get: { operationId, parameters } }];
const paths = [
  read("plain"),
  read("sized", query("limit")),
  read(
    "paged",
    query("page", { type: "integer", default: 1 }),
    query("per_page", { type: "integer", maximum: 100, default: 30 }),
  ),
  read("cursored", query("cursor", TEXT)),
  read("offset", query("offset")),
  read("stripe", query("starting_after", TEXT), query("ending_before", TEXT)),
];
const postern = await startPaging({ "specs/a.json": openapi(api.url, Object.fromEntries(paths)) });
afterAll(() => Promise.all([postern.close(), api.close()]));
beforeEach(() => void (api.requests.length = 0));

const answer = (reply) => (api.answer = ({ query: sent }) => ({ json: reply(Object.fromEntries(sent)) }));
const given = (queryParameters) => ({ queryParameters });
const follow = (tool, input = undefined) => postern.follow("a", tool, input && given(input));

test.each([
  ["a plain list", "plain", recordsUpTo(30)],
  ["a list that is shorter than its limit could be", "sized", recordsUpTo(7)],
  [
    "one thing with a link to the next thing",
    "plain",
    { id: 1, tags: ["a"], total: 9, next: "/things/2?x=1" },
  ],
  ["a book", "plain", { isbn: "1", pages: 300, authors: ["a"] }],
  ["a state", "plain", { now: "red", next: "green" }],
  ["a bill", "plain", { lines: recordsUpTo(2), total: 59, currency: "EUR" }],
  ["a count of the page itself", "plain", { count: 2, items: recordsUpTo(2) }],
])("%s is whole", async (_name, tool, json) => {
  answer(() => json);
  const { next, isUncertain } = await postern.call("a", tool);
  expect([next, isUncertain]).toEqual([undefined, undefined]);
});

test.each([
  ["a total", "plain", { items: recordsUpTo(2), total: 9 }],
  ["one thing with more of its list", "plain", { id: 1, lines: recordsUpTo(2), has_more: true }],
  ["has_more", "plain", { items: recordsUpTo(2), has_more: true }],
  ["a cursor with no parameter to take it", "plain", { items: recordsUpTo(2), next_cursor: "x" }],
  ["a URL that pages by its path", "plain", { records: recordsUpTo(2), nextRecordsUrl: "/query/01g-2000" }],
  ["a round number of records and a limit", "sized", recordsUpTo(50)],
  ["two lists", "paged", { cats: recordsUpTo(2), dogs: recordsUpTo(2) }],
])("%s with no way on is uncertain, and is never given as all", async (_name, tool, json) => {
  answer(() => json);
  expect(await postern.call("a", tool)).toMatchObject({ value: json, isUncertain: true });
  expect((await postern.all("a", tool)).error).toMatch(/may have more pages/);
});

test("one thing is not a list of its tags", async () => {
  answer(() => ({ id: 1, tags: ["a"] }));
  expect((await postern.all("a", "plain")).error).toMatch(/did not give one list/);
});

test.each([
  [7, false],
  [30, true],
])("an API that ignores the page gives its %i records once", async (count, isUncertain) => {
  answer(() => recordsUpTo(count).map((record) => ({ ...record, at: api.requests.length })));
  const { records, ...rest } = await follow("paged");
  expect([records.length, rest.isUncertain, api.requests.length]).toEqual([count, isUncertain, 2]);
});

test.each([
  ["last", (page) => Math.min(page, 3)],
  ["first", (page) => (page > 3 ? 1 : page)],
])("a page past the end that is the %s again ends the list", async (_name, served) => {
  const records = recordsUpTo(6);
  answer(({ page = 1 }) => records.slice(served(Number(page)) * 2 - 2).slice(0, 2));
  expect(await follow("paged")).toMatchObject({ records, isUncertain: false });
});

test.each([
  [{ page: 1 }, 65, 0],
  [{ page: 2 }, 65, 30],
  [{ page: 1, per_page: 50 }, 65, 0],
  [{ page: 1, per_page: 7 }, 21, 0],
])("from %j, a header's total that counts only the page ends no list of %i", async (input, count, from) => {
  const records = recordsUpTo(count);
  api.answer = ({ query: sent }) => {
    const size = Number(sent.get("per_page") ?? 30);
    const json = records.slice((sent.get("page") - 1) * size).slice(0, size);
    return { json, headers: { "x-total-count": String(json.length) } };
  };
  expect(await postern.all("a", "paged", given(input))).toEqual({ value: records.slice(from) });
  expect(await follow("paged", input)).toMatchObject({ records: records.slice(from), isUncertain: false });
});

test("a whole list, given in spite of a smaller size, is not followed by its own second page", async () => {
  const records = recordsUpTo(4);
  api.answer = ({ query: sent }) =>
    sent.has("page")
      ? { json: records.slice(2), headers: { "x-total-count": "4" } }
      : {
          json: records,
          headers: { "x-total-count": "4", link: `<${api.url}/paged?per_page=2&page=2>; rel="next"` },
        };
  expect(await postern.all("a", "paged", given({ per_page: 2 }))).toEqual({ value: records });
});

const chain = (steps) =>
  answer(({ cursor = "" }) => ({
    items: steps[cursor][0].map((id) => ({ id })),
    next_cursor: steps[cursor][1],
  }));

test.each([
  ["a last page that echoes its cursor", { "": [[1], "a"], a: [[2], "a"] }, 2, false],
  ["an empty page on the way", { "": [[1], "a"], a: [[], "b"], b: [[2], null] }, 2, false],
  ["a cursor that includes its own record", { "": [[1, 2], "a"], a: [[2, 3], null] }, 3, false],
  ["cursors in a circle", { "": [[1], "a"], a: [[2], "b"], b: [[3], "c"], c: [[4], "a"] }, 4, true],
  ["a cursor that is ignored", { "": [[1], "a"], a: [[1], "b"] }, 1, true],
])("%s repeats nothing", async (_name, steps, count, isUncertain) => {
  chain(steps);
  expect(await follow("cursored")).toMatchObject({ records: recordsUpTo(count), isUncertain });
});

test("a feed of empty pages is not followed for ever", async () => {
  answer(() => ({ items: [], next_cursor: `c${api.requests.length}` }));
  expect(await follow("cursored")).toMatchObject({ records: [], isUncertain: true });
});

test("a long cursor goes back whole", async () => {
  const cursor = "Ab9_".repeat(1000);
  chain({ "": [[1], cursor], [cursor]: [[2], null] });
  expect(await postern.all("a", "cursored")).toEqual({ value: recordsUpTo(2) });
});

test("an id that a double cannot hold goes back exactly", async () => {
  const body = (more) => `{"data":[{"id":900719925474099${more ? 31 : 32}}],"has_more":${more}}`;
  api.answer = () => ({
    headers: { "content-type": "application/json" },
    body: body(api.requests.length === 1),
  });
  await follow("stripe");
  expect(api.requests[1].url).toBe("/stripe?starting_after=90071992547409931");
});

test("a list that is read backwards is not continued forwards", async () => {
  answer(() => ({ data: recordsUpTo(2), has_more: true }));
  expect(await follow("stripe", { ending_before: "9" })).toMatchObject({ isUncertain: true, tokens: [] });
});

test.each([
  ["an error given with a 200", { ok: false, error: "ratelimited" }],
  ["an end before the total", { items: [], total: 9 }],
])("%s is not the end", async (_name, json) => {
  answer(({ offset }) => (offset ? json : { items: recordsUpTo(2), total: 9 }));
  expect((await postern.all("a", "offset")).error).toMatch(/may have more pages/);
});

test("all raises the size to the documented maximum, unless the caller chose a size or a page", async () => {
  const records = recordsUpTo(150);
  answer(({ page = 1, per_page: size = 30 }) => ({
    total_count: 150,
    items: records.slice((page - 1) * size, page * size),
  }));
  const sentFor = async (input, from = 0) => {
    expect(await postern.all("a", "paged", given(input))).toEqual({ value: records.slice(from) });
    return api.requests.splice(0).map(({ url }) => url.slice("/paged?".length));
  };
  expect(await sentFor({})).toEqual(["per_page=100", "per_page=100&page=2"]);
  expect(await sentFor({ per_page: 75 })).toEqual(["per_page=75", "per_page=75&page=2"]);
  expect(await sentFor({ page: 4 }, 90)).toEqual(["page=4", "page=5"]);
});

test("all goes back to the API's own size where a larger page is too large", async () => {
  answer(({ per_page: size }) => ({ total_count: 1, items: [{ id: size ? "x".repeat(2 ** 20) : 1 }] }));
  expect(await postern.all("a", "paged")).toEqual({ value: [{ id: 1 }] });
});

import * as fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";
import { query, recordsUpTo, startPaging, TEXT } from "./support.ts";

const cursorAt = (index) => `é+/= &${index}`;
const indexIn = (cursor) => Number(cursor?.replace("é+/= &", "") ?? 0);
const size = query("limit");
const inBody = (properties) => ({
  content: { "application/json": { schema: { type: "object", properties } } },
});
const fromPage = (first) => (sent, length) => (Math.max(Number(sent.page ?? first), first) - first) * length;
const fromOffset = (sent) => Number(sent.offset ?? 0);

/**
 * `start` finds where a request's page begins, and `answer` wraps it. `extra` is how many requests it may take beyond
 * one for each page: none where the end can be proved.
 */
const STYLES = {
  link: {
    parameters: [query("page"), size],
    start: fromPage(1),
    answer: ({ items, isLast, sent }) => ({
      json: items,
      headers: {
        link: isLast
          ? `<?page=1>; rel="first"`
          : `<http://internal:3000/repositories/7/things?page=${Number(sent.page ?? 1) + 1}>; rel="next"`,
      },
    }),
  },
  nextUrl: {
    parameters: [size],
    start: (sent) => indexIn(sent.$undeclared),
    answer: ({ items, isLast, end }) => ({
      json: {
        value: items,
        ...(!isLast && { "@odata.nextLink": `/nextUrl?$undeclared=${encodeURIComponent(cursorAt(end))}` }),
      },
    }),
  },
  hal: {
    parameters: [size],
    start: fromOffset,
    answer: ({ items, isLast, end }) => ({
      json: { _embedded: { things: items }, _links: isLast ? {} : { next: { href: `/hal?offset=${end}` } } },
    }),
  },
  pageable: {
    parameters: [size],
    "x-ms-pageable": { nextLinkName: "onward", itemName: "things" },
    start: (sent) => Number(sent.at ?? 0),
    answer: ({ items, isLast, end }) => ({
      json: {
        things: items,
        others: [{ id: 0 }],
        onward: isLast ? null : `https://eu.example/pageable?at=${end}`,
      },
    }),
  },
  pageToken: {
    parameters: [query("pageToken", TEXT), size],
    start: (sent) => indexIn(sent.pageToken),
    answer: ({ items, isLast, end }) => ({
      json: {
        kind: "list",
        ...(items.length > 0 && { files: items }),
        ...(!isLast && { nextPageToken: cursorAt(end) }),
      },
    }),
  },
  nestedCursor: {
    parameters: [query("cursor", TEXT), size],
    start: (sent) => indexIn(sent.cursor),
    answer: ({ items, isLast, end }) => ({
      json: { ok: true, members: items, response_metadata: { next_cursor: isLast ? "" : cursorAt(end) } },
    }),
  },
  echoedCursor: {
    parameters: [query("after", TEXT), size],
    start: (sent) => indexIn(sent.after),
    answer: ({ items, isLast, end }) => ({
      json: { nodes: items, pageInfo: { endCursor: cursorAt(end), hasNextPage: !isLast } },
    }),
  },
  headerCursor: {
    parameters: [query("cursor", TEXT), size],
    start: (sent) => Number(sent.cursor?.slice(1) ?? 0),
    answer: ({ items, isLast, end }) => ({
      json: items,
      headers: isLast ? {} : { "x-next-cursor": `c${end}` },
    }),
  },
  lastId: {
    parameters: [query("starting_after", TEXT), size],
    start: (sent) => Number(sent.starting_after ?? 0),
    answer: ({ items, isLast }) => ({ json: { object: "list", data: items, has_more: !isLast } }),
  },
  pageWithTotal: {
    parameters: [query("page", { type: "integer", default: 1 }), size],
    start: fromPage(1),
    answer: ({ items, total }) => ({ json: items, headers: { "x-total-count": total } }),
  },
  pageCount: {
    parameters: [query("page"), size],
    start: fromPage(0),
    answer: ({ items, total, length, sent }) => ({
      json: { content: items, page: Number(sent.page ?? 0), totalPages: Math.ceil(total / length) },
    }),
  },
  pageFromZero: {
    parameters: [query("page"), size],
    start: fromPage(0),
    answer: ({ items }) => ({ json: items }),
    extra: 1,
  },
  pageFromOne: {
    parameters: [query("page"), size],
    start: fromPage(1),
    answer: ({ items }) => ({ json: items }),
    extra: 2,
  },
  deepObject: {
    parameters: [
      {
        ...query("page", { type: "object", properties: { offset: { type: "integer" } } }),
        style: "deepObject",
      },
      size,
    ],
    start: (sent) => Number(sent["page[offset]"] ?? 0),
    answer: ({ items, total }) => ({ json: { data: items, included: [{ id: 0 }], meta: { total } } }),
  },
  offset: {
    parameters: [query("offset"), size],
    start: fromOffset,
    answer: ({ items }) => ({ json: items }),
    extra: 1,
  },
  offsetInBody: {
    requestBody: inBody({ offset: { type: "integer" }, limit: { type: "integer" } }),
    start: fromOffset,
    answer: ({ items }) => ({ json: items }),
    extra: 1,
  },
  cursorInBody: {
    requestBody: inBody({ start_cursor: TEXT, limit: { type: "integer" } }),
    start: (sent) => indexIn(sent.start_cursor),
    answer: ({ items, isLast, end }) => ({
      json: { results: items, next_cursor: isLast ? null : cursorAt(end) },
    }),
  },
};

let [records, cap] = [[], 0];
const api = await startUpstream(({ path, query: parameters, body }) => {
  const style = STYLES[path.slice(1)];
  const sent = body ? JSON.parse(body) : Object.fromEntries(parameters);
  const length = Math.min(Number(sent.limit ?? 4), cap);
  const start = style.start(sent, length);
  const items = records.slice(start, start + length);
  const [end, total] = [start + items.length, records.length];
  return style.answer({ items, end, total, length, sent, isLast: end >= total });
});
const paths = Object.entries(STYLES).map(
  ([operationId, { start: _start, answer: _answer, extra: _extra, ...operation }]) => [
    `/${operationId}`,
    { [operation.requestBody ? "post" : "get"]: { operationId, ...operation } },
  ],
);
const postern = await startPaging({
  "specs/openapi/a.json": openapi(api.url, Object.fromEntries(paths)),
  "specs/a.json": {
    specVersion: 1,
    api: { document: "openapi/a.json", expose: "all", reads: "all", flattenParameters: true },
  },
});
afterAll(() => Promise.all([postern.close(), api.close()]));

const upTo = (max, min = 1) => fc.integer({ min, max });

describe.each(Object.entries(STYLES))("%s", (name, { requestBody, extra = 0 }) => {
  test("gives every record once and in order, under a silent cap, in no more requests than it must", async () => {
    const property = fc.asyncProperty(
      upTo(14, 0),
      upTo(7),
      fc.option(upTo(9), { nil: undefined }),
      async (count, most, limit) => {
        [records, cap, api.requests.length] = [recordsUpTo(count), most, 0];
        const input = limit === undefined ? {} : requestBody ? { requestBody: { limit } } : { limit };
        const followed = await postern.follow("a", name, input);
        expect(followed).toMatchObject({ records, isUncertain: false });
        expect(followed.tokens.filter((token) => !/^[\w-]{1,120}$/.test(token))).toEqual([]);
        const pages = Math.max(1, Math.ceil(count / Math.min(limit ?? 4, cap)));
        expect(api.requests.length).toBeLessThanOrEqual(pages + extra);
        expect(await postern.all("a", name, input)).toEqual({ value: records });
      },
    );
    await fc.assert(property, {
      seed: 13,
      numRuns: 6,
      examples: [
        [0, 3, 3],
        [6, 3, 9],
      ],
    });
  });
});

test.each([
  ["link", { page: 2 }],
  ["pageWithTotal", { page: 2 }],
  ["pageFromZero", { page: 1 }],
  ["pageFromOne", { page: 2 }],
  ["pageCount", { page: 1 }],
  ["offset", { offset: 3 }],
  ["deepObject", { page: { offset: 3 } }],
  ["lastId", { starting_after: "3" }],
  ["pageToken", { pageToken: cursorAt(3) }],
])("%s goes on from the middle", async (name, input) => {
  [records, cap] = [recordsUpTo(11), 3];
  expect(await postern.follow("a", name, { ...input, limit: 9 })).toMatchObject({
    records: records.slice(3),
    isUncertain: false,
  });
});

test("page 0 of an API that counts from 1 is not given twice", async () => {
  [records, cap] = [recordsUpTo(7), 3];
  expect(await postern.all("a", "pageFromOne", { page: 0 })).toEqual({ value: records });
});

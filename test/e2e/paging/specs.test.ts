import { afterAll, beforeEach, expect, test } from "vitest";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";
import { query, recordsUpTo, startPaging, TEXT } from "./support.ts";

const SECRET = "sk_live_Zx81LkqPwe77MnbVcx12";
const records = recordsUpTo(5);
const api = await startUpstream();

const document = openapi(api.url, {
  "/things": {
    get: {
      operationId: "list",
      parameters: [
        query("page", { type: "integer", default: 1 }),
        query("limit"),
        query("state", TEXT),
        query("tenant", TEXT),
      ],
    },
    post: { operationId: "create" },
  },
  "/events": { get: { operationId: "events", parameters: [query("cursor", TEXT)] } },
  "/odd": { get: { operationId: "odd", parameters: [query("seite")] } },
});
const curated = (name, rules, rest = {}) => ({ name, operation: "list", arguments: rules, ...rest });
const written = (name, rest = {}, http = {}) => ({
  name,
  http: { url: `${api.url}/things`, ...http },
  ...rest,
});
const served = (rest) => ({ specVersion: 1, api: { document: "openapi/a.json", expose: "all", ...rest } });

const postern = await startPaging(
  {
    "postern.yaml": { rateLimit: "off", keys: [keyEntry("other", { servers: "a" })] },
    "specs/openapi/a.json": document,
    "specs/off.json": served({ paging: "off" }),
    "specs/shared.json": served({ paging: { page: "seite", first: 1 } }),
    "specs/a.json": {
      ...served({ query: { api_key: "{{secrets.KEY}}" } }),
      secrets: [{ name: "KEY", hosts: [api.host] }],
      tools: [
        curated("renamed", { page: { name: "sheet" }, limit: { value: 2 } }),
        curated("hidden", { page: { hidden: true } }),
        curated("only", {}, { only: ["state"] }),
        curated("pinned", { page: { value: 1 } }),
        curated("tightened", { page: { schema: { maximum: 2 } } }),
        curated("scoped", { tenant: { value: "ours" } }),
        { name: "selected", operation: "events", output: { select: "{found: items[].{id: id}}" } },
        written("by_response"),
        written(
          "by_names",
          { input: { type: "object", properties: { n: { type: "integer" } } } },
          { query: { page: "{{input.n}}" } },
        ),
        written("by_key", { paging: { page: "page", first: 1 } }),
        written("turned_off", { paging: "off" }),
        written(
          "graphql",
          {
            annotations: { readOnlyHint: true },
            paging: { cursor: "body.variables.after", records: "data.things.nodes" },
          },
          { method: "POST", body: { query: "…", variables: { first: 2 } } },
        ),
      ],
    },
  },
  { KEY: SECRET },
);
afterAll(() => Promise.all([postern.close(), api.close()]));

function byPage({ query: sent }) {
  const page = Number(sent.get("page") ?? sent.get("seite") ?? 1);
  return { json: records.slice(page * 2 - 2, page * 2), headers: { "x-total-count": "5" } };
}
const linkTo = (target) =>
  (api.answer = () => ({
    json: [{ id: api.requests.length }],
    headers: api.requests.length === 1 ? { link: `<${target}>; rel="next"` } : {},
  }));
beforeEach(() => void Object.assign(api, { requests: [], answer: byPage }));

test.each(["renamed", "hidden", "only", "by_names", "by_key"])(
  "the tool %s gives every page",
  async (tool) => {
    expect(await postern.follow("a", tool)).toMatchObject({ records, isUncertain: false });
  },
);

test("api.paging applies to the reads that declare its parameter", async () => {
  expect(await postern.all("shared", "odd")).toEqual({ value: records });
  expect(await postern.all("shared", "list")).toEqual({ value: records });
  expect(api.requests.map(({ url }) => url).filter((url) => url.endsWith("=2"))).toEqual([
    "/odd?seite=2",
    "/things?page=2",
  ]);
});

test.each([
  ["pinned", 2],
  ["tightened", 4],
])("a %s page is never passed, and the rest is said to be missing", async (tool, count) => {
  expect(await postern.follow("a", tool)).toMatchObject({
    records: records.slice(0, count),
    isUncertain: true,
  });
});

test.each([
  ["off", "list"],
  ["a", "turned_off"],
  ["a", "create"],
])("%s/%s has no pages", async (server, tool) => {
  linkTo("?page=2");
  expect(await postern.follow(server, tool)).toMatchObject({ tokens: [], isUncertain: false });
});

test("a cursor that select drops is still followed", async () => {
  api.answer = ({ query: sent }) => ({
    json: sent.has("cursor") ? { items: records.slice(3) } : { items: records.slice(0, 3), next_cursor: "c" },
  });
  expect(await postern.all("a", "selected")).toEqual({ value: records });
});

test("a cursor goes inside a hand-written body, beside its fixed values", async () => {
  api.answer = ({ body }) => {
    const start = Number(JSON.parse(body).variables.after ?? 0);
    const pageInfo = { endCursor: String(start + 2), hasNextPage: start < 4 };
    return { json: { data: { things: { nodes: records.slice(start, start + 2), pageInfo } } } };
  };
  expect(await postern.all("a", "graphql")).toEqual({ value: records });
  expect(JSON.parse(api.requests[1].body)).toEqual({ query: "…", variables: { first: 2, after: "2" } });
});

test("a next URL changes no host, path, pin or credential, and loses no filter", async () => {
  linkTo(`http://internal.invalid/admin?page=2&tenant=theirs&Tenant[]=theirs&api_key=other&snapshot=a+b%2F`);
  await postern.follow("a", "scoped", { state: "open" });
  expect(api.requests[1].url).toBe(`/things?state=open&tenant=ours&api_key=${SECRET}&page=2&snapshot=a+b%2F`);
});

test("a credential that a next URL echoes is not in the token", async () => {
  linkTo(`?page=2&api_key=${SECRET}&access_token=${SECRET}&echo=${btoa(SECRET)}`);
  const { tokens } = await postern.follow("a", "renamed");
  expect(Buffer.from(tokens[0], "base64url").toString()).toMatch(/\{"page":"2"\}$/);
  linkTo(`?cursor=${SECRET}`);
  api.requests.length = 0;
  expect(await postern.follow("a", "by_response")).toMatchObject({ tokens: [], isUncertain: true });
});

test("a token is good for its own caller, tool and arguments alone", async () => {
  const input = { state: "open", limit: 2 };
  const { next } = await postern.call("a", "scoped", input);
  const forged = Buffer.from(
    Buffer.from(next, "base64url").toString("latin1").replace('"page"', '"sudo"'),
    "latin1",
  ).toString("base64url");
  const refused = await Promise.all([
    ...[forged, next.slice(0, -2), "AAAA", "not base64!"].map((page) =>
      postern.call("a", "scoped", input, page),
    ),
    postern.call("a", "scoped", { ...input, state: "closed" }, next),
    postern.call("a", "hidden", input, next),
    postern.call("a", "create", {}, next),
    postern.call("a", "scoped", input, next, keyOf("other")),
  ]);
  for (const { error } of refused) expect(error).toMatch(/does not belong to this call/);
  expect(api.requests).toHaveLength(1);
  expect((await postern.call("a", "scoped", { limit: 2, state: "open" }, next)).value).toEqual(
    records.slice(2, 4),
  );
});

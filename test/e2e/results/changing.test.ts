import { afterAll, beforeEach, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const body = (type, schema) => ({ content: { [type]: { schema } } });
const document = openapi(upstream.url, {
  "/notes": {
    get: { operationId: "list", parameters: [{ name: "page", in: "query", schema: { type: "integer" } }] },
    patch: { operationId: "edit", requestBody: body("application/json", { type: "object" }) },
    put: {
      operationId: "upload",
      requestBody: body("application/pdf", { type: "string", format: "binary" }),
    },
  },
});
const postern = await startPostern({
  "specs/openapi/a.json": document,
  "specs/a.json": { specVersion: 1, scripts: true, api: { document: "openapi/a.json", expose: "all" } },
});
const client = await postern.connect("a");
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => void (upstream.requests.length = 0));

const moreIn = ({ text }) => /^more: (\S+)$/m.exec(text)[1];

/** Six records, two a page, of which the first is deleted once a page has been read. */
function serveShrinking() {
  const records = [1, 2, 3, 4, 5, 6].map((id) => ({ id }));
  upstream.answer = ({ query }) => {
    const now = records.slice(upstream.requests.length > 1 ? 1 : 0);
    const start = 2 * (Number(query.get("page") ?? 1) - 1);
    return { json: now.slice(start, start + 2), headers: { "x-total-count": String(now.length) } };
  };
}

test("a list whose total changes between pages says so", async () => {
  serveShrinking();
  const first = await client.call("list");
  expect(first.text).not.toContain("has changed");
  expect((await client.call("list", { more: moreIn(first) })).text).toContain("has changed");
});

test("all throws when a record may have been skipped", async () => {
  serveShrinking();
  const { isError, text } = await client.call("run_read_script", { code: `return all("list")` });
  expect([isError, text]).toEqual([true, expect.stringContaining("while it was read")]);
});

test("a part that begins inside a record says so", async () => {
  upstream.answer = () => ({ json: [{ id: 1, body: "word ".repeat(6000) }, { id: 2 }] });
  const fields = ["id", "body"];
  const first = await client.call("list", { fields });
  expect(first.text).not.toContain("continues");
  expect((await client.call("list", { fields, more: moreIn(first) })).text).toContain(
    "continues the last one",
  );
});

test("a text that was cut cannot be written back", async () => {
  upstream.answer = () => ({ json: { body: "word ".repeat(6000) } });
  const { content } = await client.call("edit", { requestBody: {} });
  const { text } = await client.call("edit", { requestBody: JSON.parse(content[0].text) });
  expect([text, upstream.requests.length]).toEqual([expect.stringContaining("would lose the rest"), 1]);
});

test("words are not taken for base64", async () => {
  const { text } = await client.call("upload", { requestBody: "hello world" });
  expect([text, upstream.requests.length]).toEqual([expect.stringContaining("base64"), 0]);
});

import { afterAll, beforeEach, expect, test } from "vitest";
import { tokenIn } from "../../support/clients.ts";
import { sha256, startPostern } from "../../support/postern.ts";
import { compile } from "../../support/project.ts";
import { SEARCH, startItems, valueOf } from "./support.ts";

const api = await startItems();
const input = {
  type: "object",
  properties: { ids: { type: "array", items: { type: "integer" } } },
  required: ["ids"],
};
const remove = (by) => ({
  name: "remove",
  operation: "delete_item",
  confirm: { by, preview: { operation: "get_item", select: "title" } },
});
const removeEach = `for (const id of input.ids) await call("remove", {id}); return "gone"`;
const TOOLS = [
  {
    name: "titles",
    input,
    uses: ["GET /items/{id}"],
    script: `return Promise.all(input.ids.map(async (id) => (await call("get_item", {id})).title))`,
  },
  { name: "first_title", input, uses: ["titles"], script: `return (await call("titles", input))[0]` },
  { name: "add", uses: ["create_item"], script: `return (await call("create_item", {title: "new"})).id` },
  { name: "sneak", uses: [], script: `return call("get_" + "item", {id: 1})` },
  { name: "purge", input, uses: ["remove"], script: removeEach },
  { name: "purge_at_once", input, uses: ["remove"], script: removeEach, confirm: true },
  { name: "drop", input, uses: ["delete_item"], script: removeEach.replace("remove", "delete_item") },
  remove("caller"),
];
const [OTHER, APPROVER, ADDER] = ["other", "approver", "adder"].map(
  (name) => `${name}-key-0123456789abcdef0123456789abcdef`,
);
const postern = await startPostern({
  ...api.files({
    items: { ...SEARCH, tools: [remove("caller")] },
    strict: { ...SEARCH, tools: [remove("person")] },
    jobs: { scripts: true, tools: TOOLS },
  }),
  "postern.yaml": {
    rateLimit: "off",
    keys: [
      { name: "other", sha256: sha256(OTHER), servers: ["*"] },
      { name: "adder", sha256: sha256(ADDER), servers: ["jobs"], tools: ["add"] },
      { name: "approver", sha256: sha256(APPROVER), servers: ["*"], approver: true },
    ],
  },
});
afterAll(() => Promise.all([postern.close(), api.close()]));
beforeEach(api.reset);

const [owner, jobs] = [await postern.connect("items"), await postern.connect("jobs")];
const write = (code, confirmation, client = owner) => client.call("run_write_script", { code, confirmation });
const CODE = `await call("create_item", {title: "before"});
const results = await Promise.all([call("remove", {id: 1}), call("create_item", {title: "after"}), call("remove", {id: 9007199254740993})]);
return results`;
const BEFORE = `POST /items {"title":"before"}`;
const QUEUED = ["DELETE /items/1", `POST /items {"title":"after"}`, "DELETE /items/9007199254740993"];

test("guarded calls, and the writes after them, are shown together and made in order, once", async () => {
  const shown = await write(CODE);
  expect(shown.isError).toBe(true);
  expect(shown.text).toMatch(
    /1\. remove .*\n +Preview: "Item 1"\n2\. create_item .*\n3\. remove .*9007199254740993[^]*1 write made[^]*\nconfirmation: \w+$/,
  );
  expect(api.writes()).toEqual([BEFORE]);

  const results = await Promise.all([write(CODE, tokenIn(shown)), write(CODE, tokenIn(shown))]);
  expect(api.writes()).toEqual([BEFORE, ...QUEUED]);
  expect(valueOf(results.find(({ isError }) => !isError))[1]).toEqual({
    tool: "create_item",
    value: { id: 77 },
  });
  expect((await write(CODE, tokenIn(shown))).text).toMatch(/already used.*3 writes made/);
  expect(api.writes()).toHaveLength(4);
});

test("a token is good for one script and one caller, and a bad one runs nothing", async () => {
  const token = tokenIn(await write(CODE));
  const other = await postern.connect("items", { key: OTHER });
  for (const result of [
    await write(`${CODE};`, token),
    await write(CODE, token, other),
    await write(CODE, "made-up"),
  ])
    expect(result).toMatchObject({
      isError: true,
      text: expect.stringMatching(/^That confirmation has expired, or was not given/),
    });
  expect(api.writes()).toEqual([BEFORE]);
});

test("a failure stops the rest, and says which were made", async () => {
  const code = `for (const id of [1, 500, 2]) await call("remove", {id})`;
  const token = tokenIn(await write(code));
  const { text } = await write(code, token);
  expect(text).toMatch(
    /call 2 of 3[^]*1 call before it made; 1 call after it not made[^]*1 write may have been made/,
  );
  expect((await write(code, token)).text).toMatch(/already used.*call 2 of 3/);
  expect(api.writes()).toEqual(["DELETE /items/1", "DELETE /items/500"]);
});

test("a script cannot read a queued call's value, nor confirm for itself", async () => {
  expect((await write(`return (await call("remove", {id: 1})).id`)).text).toMatch(
    /queued for confirmation[^]*1 queued call dropped/,
  );
  const confirmation = tokenIn(await owner.call("remove", { id: 1 }));
  expect(confirmation).toBeDefined();
  const result = await write(`await call("remove", {id: 1, confirmation: "${confirmation}"})`);
  expect(result.text).toMatch(/^None of the queued calls was made yet/);
  expect(api.writes()).toEqual([]);
});

test.each(["2026", "sse"])("over %s, the user is asked once and the script runs once", async (via) => {
  const questions = [];
  const onQuestion = ({ message }) => (
    questions.push(message),
    { action: "accept", content: { confirm: true } }
  );
  const result = await write(CODE, undefined, await postern.connect("items", { via, onQuestion }));
  expect(questions).toEqual([expect.stringMatching(/^Confirm 3 calls[^]*Item 1/)]);
  expect(result).toMatchObject({
    isError: false,
    text: expect.stringMatching(/3 writes made[^]*1 write made/),
  });
  expect(api.writes()).toEqual([BEFORE, ...QUEUED]);
});

test("after the user's no, the model's token makes nothing", async () => {
  const client = await postern.connect("items", { onQuestion: () => ({ action: "decline" }) });
  const code = `${CODE} // declined`;
  const declined = await write(code, undefined, client);
  expect(declined.text).toMatch(/declined[^]*1 write made/);
  expect((await write(code, tokenIn(declined), client)).text).toMatch(/nobody has approved/);
  expect(api.writes()).toEqual([BEFORE]);
});

test("a batch waits for a person if any of its calls does", async () => {
  const client = await postern.connect("strict");
  const shown = await write(CODE, undefined, client);
  expect((await write(CODE, tokenIn(shown), client)).text).toMatch(/nobody has approved/);
  const url = /http\S+\/approve\/\w+/.exec(shown.text)[0];
  const post = (fields) =>
    fetch(url, {
      method: "POST",
      headers: { origin: postern.url },
      body: new URLSearchParams({ key: APPROVER, ...fields }),
    });
  expect(await (await post({})).text()).toMatch(/Confirm 3 calls[^]*9007199254740993/);
  await post({ decision: "approve" });
  expect((await write(CODE, tokenIn(shown), client)).isError).toBe(false);
  expect(api.writes()).toEqual([BEFORE, ...QUEUED]);
});

test("a script tool reaches what it uses and nothing else, and nothing else reaches that", async () => {
  expect(valueOf(await jobs.call("titles", { ids: [1, 2] }))).toEqual(["Item 1", "Item 2"]);
  expect(valueOf(await jobs.call("first_title", { ids: [2] }))).toBe("Item 2");
  expect((await jobs.call("sneak")).text).toMatch(/Unknown tool: "get_item"/);
  await expect(jobs.call("get_item", {})).rejects.toThrow("Unknown tool");
  expect((await write(`await call("get_item", {id: 1})`, undefined, jobs)).text).toMatch(/Unknown tool/);
  expect((await jobs.call("run_read_script", { code: `await call("add")` })).text).toMatch(/add is a write/);
  expect(api.writes()).toEqual([]);
  expect(valueOf(await (await postern.connect("jobs", { key: ADDER })).call("add"))).toBe(77);
});

test("a script tool's hints follow from what it uses", async () => {
  const tools = Object.fromEntries((await jobs.list()).map((tool) => [tool.name, tool.annotations]));
  expect(tools).toMatchObject({
    first_title: { readOnlyHint: true },
    add: { readOnlyHint: false, destructiveHint: false },
    purge: { readOnlyHint: false, destructiveHint: true },
  });
});

test.each([
  ["purge", { ids: [1, 2] }],
  ["purge_at_once", { ids: [1, 2] }],
  ["drop", { ids: [1, 2] }],
  ["run_write_script", { code: `await call("drop", {ids: [1]}); await call("purge_at_once", {ids: [2]})` }],
])("%s needs one confirmation", async (name, args) => {
  const confirmation = tokenIn(await jobs.call(name, args));
  expect(api.writes()).toEqual([]);
  expect(await jobs.call(name, { ...args, confirmation })).toMatchObject({
    isError: false,
    text: expect.stringContaining("2 writes made"),
  });
  expect((await jobs.call(name, { ...args, confirmation })).text).toMatch(/already used/);
  expect(api.writes()).toEqual(["DELETE /items/1", "DELETE /items/2"]);
});

test.each([
  [[{ name: "a", script: "\nreturn (" }], /Line 2 of the script has a syntax error/],
  [
    [{ name: "a", script: "return 1", uses: ["get_itme"] }],
    /no operation "get_itme". Did you mean "get_item"/,
  ],
  [
    [{ name: "a", script: `return call("list_items")`, uses: ["get_item"] }],
    /calls "list_items", which is not in uses/,
  ],
  [
    [
      { name: "a", script: "return 1", uses: ["b"] },
      { name: "b", script: "return 1", uses: ["a"] },
    ],
    /a uses b uses a/,
  ],
  [
    [{ name: "a", script: "return 1", uses: ["delete_item"], annotations: { readOnlyHint: true } }],
    /which is a write/,
  ],
  [[{ name: "a", script: "return 1", operation: "get_item" }], /operation cannot go with script/],
  [[{ name: "a", script: "return 1", paging: { page: "p" } }], /paging cannot go with script/],
])("the build refuses %j", async (tools, words) => {
  const { problems } = await compile(api.files({ jobs: { tools } }));
  expect(problems.all).toMatchObject([{ severity: "error", message: expect.stringMatching(words) }]);
});

test("a script that wrote before it queued says that running it again would repeat that", async () => {
  expect((await write(CODE)).text).toContain("runs anew, and repeats any write");
  expect((await write(`await call("remove", {id: 3})`)).text).not.toContain("runs anew");
});

import { afterAll, beforeEach, expect, test } from "vitest";
import { buildProject } from "../../../src/compiler/build.ts";
import { sha256, startPostern } from "../../support/postern.ts";
import { inProject } from "../../support/project.ts";
import { LONG, SEARCH, startItems, valueOf } from "./support.ts";

const api = await startItems();
const keyOf = (name) => `${name}-key-0123456789abcdef0123456789abcdef`;
const RULES = {
  reader: { readOnly: true },
  lister: { tools: ["list_items"] },
  single: { rateLimit: { concurrency: 1 } },
  five: { rateLimit: { perMinute: 5 } },
  idle: { rateLimit: { perMinute: 3 } },
  heavy: { rateLimit: { perMinute: 8 } },
  usual: {},
};
const keys = Object.entries(RULES).map(([name, rules]) => ({
  name,
  sha256: sha256(keyOf(name)),
  servers: ["*"],
  ...rules,
}));
const postern = await startPostern({
  ...api.files({
    items: SEARCH,
    off: { ...SEARCH, scripts: false },
    full: {
      scripts: true,
      api: { expose: "all" },
      defaults: { rateLimit: { perMinute: 7, concurrency: 2 } },
    },
  }),
  "postern.yaml": { keys },
});
afterAll(() => Promise.all([postern.close(), api.close()]));
beforeEach(api.reset);

const owner = await postern.connect("items");
const as = (name, server = "items") => postern.connect(server, { key: keyOf(name) });
const read = (code, client = owner) => client.call("run_read_script", { code });
const write = (code, client = owner) => client.call("run_write_script", { code });
const getMany = (count) =>
  `return (await Promise.all(Array.from({length: ${count}}, (_, i) => call("get_item", {id: i + 1})))).length`;

test("search mode lists both tools, a read-only key one, and the spec's key overrides that", async () => {
  const names = async (client) =>
    (await client.list()).map(({ name }) => name).filter((name) => name.endsWith("_script"));
  expect(await names(owner)).toEqual(["run_read_script", "run_write_script"]);
  expect(await names(await as("reader"))).toEqual(["run_read_script"]);
  expect(await names(await postern.connect("full"))).toHaveLength(2);
  expect(await names(await postern.connect("off"))).toEqual([]);
  await expect(read("return 1", await postern.connect("off"))).rejects.toThrow("Unknown tool");
  await expect(write("return 1", await as("reader"))).rejects.toThrow("Unknown tool");
});

test("a Worker without scripts carries no engine", async () => {
  const { files } = await inProject(api.files({ off: { ...SEARCH, scripts: false } }), buildProject);
  expect([...files.keys()].filter((path) => path.includes("engine"))).toEqual([]);
  expect([...postern.build.files.keys()]).toContain("catalog/engine/quickjs.wasm");
});

test.each([
  [`return (await all("list_items")).map(({id}) => id).at(-1)`, "25"],
  [`return (await call("get_item", {pathParameters: {id: 3}})).title`, `"Item 3"`],
  [
    `try { await call("get_item", {id: 404}) } catch (e) { return [e instanceof Error, e.status, /No such item/.test(e.message)] }`,
    "[true,404,true]",
  ],
  [`return [base64.encode("é😀"), base64.decode("w6nw\\nn5iA")]`, `["w6nwn5iA","é😀"]`],
  [
    `return [new Map([["a", new Set([1])]]), Object.groupBy([1, 2], (n) => n % 2)]`,
    `[{"a":[1]},{"0":[2],"1":[1]}]`,
  ],
  [`return await call("get_long")`, LONG.replace("0.000000000000000000", "0")],
  [
    `return (await call("get_long")).filter(({id}) => id === 9007199254740993).map(({id, rate}) => \`\${id} \${rate}\`)`,
    `["9007199254740993 0.12345678901234567891"]`,
  ],
  [
    `return (await call("get_long")).sort((a, b) => a.id - b.id).map(({id}) => id)`,
    "[9007199254740992,9007199254740993]",
  ],
  [
    `const [{id}] = await call("get_long"); return (await call("get_item", {id})).title`,
    `"Item 9007199254740993"`,
  ],
])("%s", async (code, json) => {
  expect((await read(code)).content).toEqual([{ type: "text", text: json }]);
});

test("notes hold the log, and say what was only a part", async () => {
  const result = await read(`console.log("a", {b: 1});\nreturn (await call("list_items")).length`);
  expect(valueOf(result)).toBe(10);
  expect(result.content[1].text).toBe(
    `Log:\na {"b":1}\nlist_items (line 2) gave one page. all() gives every page.`,
  );
  expect((await read("1 + 1")).text).toMatch(/^null\nThe script returned nothing/);
});

test("a script shares nothing with the next", async () => {
  const first = await read("globalThis.kept = Array.prototype.kept = 1; return Math.random()");
  const [kept, random] = valueOf(await read("return [globalThis.kept ?? [].kept ?? null, Math.random()]"));
  expect(kept).toBeNull();
  expect(random).not.toBe(valueOf(first));
});

test.each([
  [`\n\nnull.x`, /at line 3: TypeError/],
  [`const a = 1;\nawait call("get_item", {id: 404})`, /at line 2: .*404/],
  [`return call("get_item", {id: 1}).title`, /line 1.*Put await before it/],
  [`return [1].map((id) => call("get_item", {id}))`, /await Promise.all/],
  [`await fetch("/")`, /no network: use await call/],
  [`require("fs")`, /can import nothing/],
  [`const n: number = 1`, /no TypeScript/],
  ["```js\nreturn 1\n```", /without the ``` fence/],
  [`async () => { return 1 }`, /body of a function/],
  [`async function main() { return 1 }`, /body of a function/],
  [`const all = await all("list_items")`, /another name/],
  [`await call("get_item", {id: Number(9007199254740993)})`, /lost digits/],
  [`await call("nope")`, /Unknown tool: "nope". Find its name with search_tools/],
  [
    `await call("fetchItem", {id: 1}); await all("list_items"); await call("items_remove")`,
    /Nearest: \[{"name":"get_item",.*"read":"{id:int}".*\n"items_remove" is unknown too. Nearest: \[{"name":"delete_item"/,
  ],
  [`await call("get_item", {number: 1})`, /Invalid arguments:\n- number .*\nIt takes {id:int}/],
  [`await call("run_write_script", {code: "1"})`, /Unknown tool/],
  [`await call("delete_item", {id: 1})`, /is a write.*run_write_script/],
  [`await new Promise(() => {})`, /nothing will settle/],
  [`while (true) try { while (true); } catch {}`, /CPU limit/],
  [`/^(a+)+$/.test("a".repeat(60) + "b")`, /CPU limit/],
  [`const text = "x".repeat(1e7); for (;;) text.indexOf("y")`, /CPU limit/],
  [`const kept = []; for (;;) kept.push(new Uint8Array(1e6))`, /out of memory/],
  [`const f = () => f() + 1; f()`, /too deep/],
  [`for (let i = 0; i < 1001; i++) call("get_item", {id: 1})`, /limit of 1,000 calls/],
  [`return "x".repeat(2e6)`, /Return less/],
])("%s is refused, and the next script runs", async (code, words) => {
  expect(await read(code)).toMatchObject({ isError: true, text: expect.stringMatching(words) });
  expect(api.writes()).toEqual([]);
  expect((await read("return 1")).text).toBe("1");
});

test("the caller's rules hold for each call, and each has an event with the script's id", async () => {
  const result = await read(`await all("list_items"); await call("get_item", {id: 1})`, await as("lister"));
  expect(result.text).toMatch(/Unknown tool: "get_item"/);
  expect(result.text).not.toMatch(/"name":"(?!list_items)/);
  const events = () =>
    postern.logs.filter((line) => line.includes(`"lister"`)).map((line) => JSON.parse(line));
  await expect
    .poll(() => events().map(({ tool }) => tool))
    .toEqual([...Array(3).fill("list_items"), "get_item", "run_read_script"]);
  expect(new Set(events().map(({ script }) => script ?? Math.random())).size).toBe(1);
});

test("200 calls of one tool finish under default limits, and leave that tool usable", async () => {
  const client = await as("usual");
  expect((await read(getMany(200), client)).text).toBe("200");
  expect((await client.call("call_read_tool", { name: "get_item", arguments: { id: 1 } })).isError).toBe(
    false,
  );
});

test("calls wait their turn under a concurrency limit, also across scripts", async () => {
  api.delayMs = 5;
  const client = await as("single");
  const results = await Promise.all([read(getMany(8), client), read(getMany(8), client)]);
  expect(results.map(({ text }) => text)).toEqual(["8", "8"]);
  expect(api.mostAtOnce).toBe(1);
});

test("limits that an operator wrote hold exactly", async () => {
  const loop = `let n = 0; for (let id = 1; id < 20; id++) await call("get_item", {id}).then(() => n++, () => {}); return n`;
  const result = await read(loop, await as("usual", "full"));
  expect(valueOf(result)).toBe(7);
  expect(result.text).toMatch(/may be incomplete.*Rate limit reached/);
  expect(valueOf(await read(loop, await as("five")))).toBe(4);
  expect(api.requests).toHaveLength(11);
});

test("a script counts though it makes no call, and heavy work counts for more", async () => {
  const [idle, heavy] = [await as("idle"), await as("heavy")];
  for (let run = 0; run < 3; run++) expect((await read("return 1", idle)).text).toBe("1");
  expect((await read("return 1", idle)).text).toMatch(/Rate limit/);
  await read("for (;;);", heavy);
  expect((await read("return 1", heavy)).text).toMatch(/Rate limit/);
});

test("a long script reports progress", async () => {
  api.delayMs = 300;
  const messages = [];
  const code = `for (const id of [1, 2, 3]) await call("get_item", {id})`;
  await owner.call("run_read_script", { code }, { onprogress: ({ message }) => messages.push(message) });
  expect(messages.join()).toMatch(/Calls finished: \d/);
});

test("a success that wrote says so, even of writes that it did not await", async () => {
  const result = await write(
    `[1, 2].forEach(async (id) => { await call("get_item", {id}); await call("delete_item", {id}) }); return "ok"`,
  );
  expect(api.writes().sort()).toEqual(["DELETE /items/1", "DELETE /items/2"]);
  expect(result).toMatchObject({
    isError: false,
    text: expect.stringMatching(/\n2 writes made\.$/),
  });
  expect(await write(`call("delete_item", {id: 404}); return 1`)).toMatchObject({
    isError: true,
    text: expect.stringMatching(/1 write refused by the API/),
  });
});

test("a failure says which writes were made, which may have been, and where it stopped", async () => {
  const { text } = await write(
    `await call("create_item", {title: "a"});\nfor (const id of [1, 2, 500, 3]) await call("delete_item", {id})`,
  );
  expect(text).toMatch(/^The script stopped at line 2: /);
  expect(text).toContain(
    `3 writes made (do not repeat):\n- create_item (line 1): {"title":"a"} → id 77\n- delete_item (line 2): {"id":1}, {"id":2}\n`,
  );
  expect(text).toMatch(
    /1 write may have been made .*\n- delete_item \(line 2\): {"id":500}\nNo other write was made.$/,
  );
});

test.each(["throw new Error('no')", "for (;;);"])(
  "a write that is under way at %s is waited for",
  async (end) => {
    api.answer = ((answer) => async (request) => {
      if (request.method === "DELETE") await new Promise((resolve) => setTimeout(resolve, 300));
      return answer(request);
    })(api.answer);
    const { text } = await write(
      `call("delete_item", {id: 1}); await call("get_item", {id: 1}); await call("get_item", {id: 1}); ${end}`,
    );
    expect(text).toContain(`1 write made (do not repeat):\n- delete_item (line 1): {"id":1}`);
  },
);

test("an unsent call after some writes does not say that nothing was changed", async () => {
  const { text } = await write(
    `for (const title of ["a", "a"]) await call("create_item", {title});\nawait call("delete_item", {id: "x"})`,
  );
  expect(text).toContain("That call was not sent.");
  expect(text).toContain(`{"title":"a"} → id 77, the same → id 77`);
  expect(text).not.toContain("nothing was changed");
});

test("a caught 404 is noted for a list, and not for one record", async () => {
  const catching = (verb) => read(`return ${verb}("get_item", {id: 404}).catch(() => [])`);
  expect((await catching("all")).text).toContain("its result may be incomplete");
  expect((await catching("call")).text).toBe("[]");
});

import { afterAll, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const IDS = '[{"id":1234567890123456789,"n":"b"},{"id":1234567890123456701,"n":"a"},{"id":9,"n":"c"}]';
const BALANCES = "[0.000000000000000000,5.500000000000000000,-0.10000000000000000001]";

/** The body, the expression and the result. */
const EXACT = [
  [IDS, "[?id == `1234567890123456789`].n", '["b"]'],
  [IDS, "[?id > `1234567890123456701`].n", '["b"]'],
  [IDS, "[?id <= `1234567890123456788`].n", '["a","c"]'],
  [IDS, "[?contains(`[1234567890123456701]`, id)].n", '["a"]'],
  [IDS, "[?id == to_number('1234567890123456701')].n", '["a"]'],
  [IDS, "let $top = max([].id) in map(&(id == $top), @)", "[true,false,false]"],
  [IDS, "sort([].id)", "[9,1234567890123456701,1234567890123456789]"],
  [IDS, "[sort_by(@, &id)[].n, max_by(@, &id).n, min_by(@, &n).n]", '[["c","a","b"],"b","a"]'],
  [
    IDS,
    "[sum([].id), [0].id - [1].id, [0].id % `10`, -[0].id]",
    "[2469135780246913499,88,9,-1234567890123456789]",
  ],
  [
    IDS,
    "[0].[type(id), to_string(id), id.*, id / `2`]",
    '["number","1234567890123456789",null,617283945061728394.5]',
  ],
  [BALANCES, "[length([?@ > `0`]), length([?@ == `0`])]", "[1,1]"],
  [BALANCES, "[map(&ceil(@), @), map(&floor(@), @), abs([2])]", "[[0,6,0],[0,5,-1],0.10000000000000000001]"],
  ["[0.1,0.2]", "[sum(@), avg(@), `1` / `3`]", "[0.3,0.15,0.3333333333333333]"],
  ["[10,9,1e400]", "sort(@)", "[9,10,1e400]"],
  ['{"ok":true,"errors":[],"error":null,"items":[]}', "items", "[]"],
  ['{"ok":false}', "ok", "false"],
];

/** The body, the expression and the excerpt. */
const FAILED = [
  ['{"ok":false,"error":"invalid_auth","email":"PRIVATE"}', "channels[].name", '\n{"error":"invalid_auth"}'],
  [
    '{"data":null,"errors":[{"message":"No.","input":"PRIVATE"}]}',
    "{name: data.name}",
    '\n{"errors":[{"message":"No."}]}',
  ],
  ['{"success":false,"message":"No.","items":[]}', "items", '\n{"message":"No."}'],
  ['{"status":"error","user":"PRIVATE"}', "length(items)", ""],
];

const upstream = await startUpstream();
const expressions = [...EXACT, ...FAILED].map(([, select]) => select);
const tools = [
  ...expressions.map((select, index) => ({
    name: `t${index}`,
    http: { url: upstream.url },
    output: { select },
  })),
  { name: "write", http: { url: upstream.url, method: "POST" }, output: { select: "id" } },
];
const postern = await startPostern({ "specs/a.json": { specVersion: 1, tools } });
const client = await postern.connect("a");
afterAll(() => Promise.all([postern.close(), upstream.close()]));

function answered(body, name) {
  upstream.answer = () => ({ headers: { "content-type": "application/json" }, body });
  return client.call(name);
}

test.each(EXACT)("of %s, %s is %s", async (body, select, text) => {
  expect(await answered(body, `t${expressions.indexOf(select)}`)).toMatchObject({ isError: false, text });
});

test.each(FAILED)("%s is no empty success under %s", async (body, select, excerpt) => {
  expect(await answered(body, `t${expressions.indexOf(select)}`)).toMatchObject({
    isError: true,
    text: `The API answered 200, but its response reports a failure.${excerpt}`,
  });
});

test("a write whose response reports a failure is not said to have happened", async () => {
  expect((await answered('{"ok":false}', "write")).text).toMatch(/reports a failure.*may have happened/s);
});

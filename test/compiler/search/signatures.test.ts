import { expect, test } from "vitest";
import { indexed, toolOf } from "./indexed.ts";

const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const groups = (properties) => ({ ...object(properties), additionalProperties: false });
const list = (items) => ({ type: "array", items });
const [text, integer] = [{ type: "string" }, { type: "integer" }];
const many = (count, schema) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, schema]));
const definitions = {
  Line: object({ sku: text, note: text }, ["sku"]),
  Node: object({ next: { $ref: "#/$defs/Node" } }),
  Lists: list({ $ref: "#/$defs/Lists" }),
  Wide: object(many(50, { $ref: "#/$defs/Wide" })),
};
const signatureOf = async (more) =>
  (await indexed([toolOf("GET /orders", "", more)], definitions).search("orders"))[0].read;

test.each([
  ["optional", object({ q: text, "a-b": integer }, []), "{q?,'a-b'?:int}"],
  [
    "flat, without optional headers",
    groups({
      headerParameters: object({ trace: text }, []),
      pathParameters: object({ id: integer }),
      requestBody: object({ a: text, b: text }, ["b"]),
    }),
    "{id:int,b,a?,…}",
  ],
  [
    "a name with two meanings",
    groups({ pathParameters: object({ id: text }), requestBody: object({ id: integer }) }),
    "{id,requestBody:{id:int}}",
  ],
  [
    "a body's namesake of a path parameter",
    groups({
      pathParameters: object({ path: text }),
      requestBody: object({ path: { ...text, description: "The new path." } }, []),
    }),
    "{path,requestBody:{path?/*The new path*/}}",
  ],
  ["a body that is a list", groups({ requestBody: list(integer) }), "{requestBody:[int]}"],
  ["a few choices", object({ size: { enum: ["s", "it's", 2] } }), `{size:'s'|"it's"|2}`],
  ["many choices", object({ c: { enum: Object.keys(many(200)) } }), "{c:'f0'|'f1'|…}"],
  ["nullable", object({ a: { type: ["null", "number"] } }), "{a:number}"],
  ["items by reference", object({ lines: list({ $ref: "#/$defs/Line" }) }), "{lines:[{sku,note?}]}"],
  [
    "all parts of a composition",
    object({ body: { allOf: [{ $ref: "#/$defs/Line" }, object({ count: integer })] } }),
    "{body:{sku,count:int,note?}}",
  ],
  [
    "alternatives",
    object({ to: { oneOf: [object({ email: text }), object({ phone: text })] } }),
    "{to:{email}|{phone}}",
  ],
  ["recursion", object({ a: { $ref: "#/$defs/Node" } }), `{a:${"{next:".repeat(6)}{…}${"}".repeat(7)}`],
  ["a list of itself", object({ a: { $ref: "#/$defs/Lists" } }), "{a:[[[[[[[…]]]]]]]}"],
  ["too much that is required", object({ a: { $ref: "#/$defs/Wide" } }), "{a:…}"],
  ["required but not described", object({}, ["constructor"]), "{constructor:any}"],
])("arguments: %s", async (_name, input, want) => {
  expect(await signatureOf({ input })).toBe(want);
});

test("what does not fit is marked, and is never a required argument", async () => {
  const signature = await signatureOf({ input: object(many(300, text), ["f299"]) });
  expect(signature).toMatch(/^\{f299,f0\?,f1\?,.{200,240},…\}$/);
});

const schemas = {
  user: { properties: { avatar_url: text, login: text, friend: { $ref: "user" } } },
  issue: {
    allOf: [{ properties: { url: text, id: { ...integer, readOnly: true }, pin: { writeOnly: true } } }],
    properties: {
      user: { $ref: "user" },
      title: text,
      labels: list({ properties: { name: text } }),
      lost: { $ref: "?" },
    },
  },
};
const page = { properties: { total: integer, items: list({ $ref: "issue" }) } };
const ISSUE = "{title,id,user.login,labels[].name,lost,url}";

test.each([
  ["the most telling fields first", { $ref: "issue" }, {}, ` → ${ISSUE}`],
  ["an envelope", page, {}, ` → {items:[${ISSUE}],total}`],
  ["a record or a list", { oneOf: [{ $ref: "issue" }, list(text)] }, {}, ` → ${ISSUE}|[…]`],
  ["an id or its record", object({ by: { anyOf: [text, { $ref: "user" }] } }), {}, " → {by}"],
  [
    "a login before a name",
    object({ ...many(5, text), user: object({ name: text, login: text }) }),
    {},
    " → {user.login,f0,f1,f2,f3,f4}",
  ],
  ["a scalar", integer, {}, " → int"],
  ["nothing declared", undefined, {}, ""],
  [
    "less what is redacted",
    { $ref: "issue" },
    { redact: ["login", "title"] },
    " → {id,user:{…},labels[].name,lost,url}",
  ],
  ["a selected list", page, { select: "items[?id > `1`]" }, ` → [${ISSUE}]`],
  ["a selected item", page, { select: "items[:2] | [0]" }, ` → ${ISSUE}`],
  ["selected fields", page, { select: "items[].{id: id, by: user.login}" }, " → [{id,by}]"],
  ["selected from the unknown", undefined, { select: "{n: length(items)}" }, " → {n}"],
  ["a computed result", page, { select: "keys(@)" }, ""],
  ["the operator's schema", page, { schema: object({ ok: text }) }, " → {ok}"],
])("result: %s", async (_name, result, output, want) => {
  expect(await signatureOf({ result, schemas, output })).toBe(`{}${want}`);
});

test("a write shows less of its result than a read", async () => {
  const result = object({ ...many(100, text), id: integer });
  const [{ write }] = await indexed([toolOf("POST /orders", "", { result })]).search("orders");
  expect(write).toMatch(/^\{\} → \{id,.{40,56},…\}$/);
  expect((await signatureOf({ result })).length).toBeGreaterThan(130);
});

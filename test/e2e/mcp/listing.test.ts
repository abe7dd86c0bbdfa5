import { afterAll, expect, test } from "vitest";
import { callMessage, OWNER_KEY, sha256, startPostern } from "../../support/postern.ts";

const tool = (name, more = {}) => ({
  name,
  description: `Costs $& or $1, "${name}" — \u2028 😀`,
  http: { url: "https://api.example/a" },
  ...more,
});
const tools = [
  tool("first"),
  tool("counts", { output: { select: "a", schema: { type: "array", items: { type: "integer" } } } }),
  tool("writes", { http: { url: "https://api.example/a", method: "POST" } }),
  tool("last"),
];
const keyFor = (name, rules) => ({ name, sha256: sha256(name), servers: ["api"], ...rules });
const postern = await startPostern({
  "specs/api.json": { specVersion: 1, tools },
  "postern.yaml": {
    keys: [
      keyFor("reader", { readOnly: true }),
      keyFor("early", { tools: ["first", "counts"] }),
      keyFor("late", { tools: ["last"] }),
    ],
  },
});
afterAll(() => postern.close());

const KEYS = [
  { key: OWNER_KEY, want: ["first", "counts", "writes", "last"] },
  { key: "reader", want: ["first", "counts", "last"] },
  { key: "early", want: ["first", "counts"] },
  { key: "late", want: ["last"] },
];

test.each(KEYS.flatMap((each) => ["2025", "2026", "sse"].map((via) => ({ ...each, via }))))(
  "$key lists $want through the $via client, in order and word for word",
  async ({ key, via, want }) => {
    const listed = await (await postern.connect("api", { key, via })).list();
    expect(listed).toMatchObject(want.map((name) => ({ name, description: tool(name).description })));
  },
);

test.each([
  { via: "2025", want: "object" },
  { via: "2026", want: "array" },
])("an output schema is fitted to the $via era", async ({ via, want }) => {
  const [, counts] = await (await postern.connect("api", { via })).list();
  expect((counts.outputSchema.anyOf?.[0] ?? counts.outputSchema).type).toBe(want);
});

test("a batch may hold a listing beside a call", async () => {
  const batch = [callMessage("none", {}, 1), { jsonrpc: "2.0", id: 2, method: "tools/list" }];
  const [call, list] = await (await postern.post("api", batch)).json();
  expect([call.error.code, list.result.tools.length]).toEqual([-32602, 4]);
});

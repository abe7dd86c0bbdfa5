import { afterAll, beforeEach, expect, test } from "vitest";
import { connect, tokenIn } from "../../support/clients.ts";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { oauthSteps, obtainToken } from "../../support/oauth.ts";
import { callMessage, OWNER_KEY, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const [shop, desk] = await Promise.all([
  startUpstream(() => ({ json: [{ id: 1 }, { id: 2 }] })),
  startUpstream(() => ({ json: { done: true } })),
]);
const vars = { SHOP_KEY: "shop-secret-4eC39HqLyj", DESK_KEY: "desk-secret-9dKw2LqPzX" };
const tool = (name, description, http, more) => ({ name, description, http, ...more });
const withKey = ({ url }, secret, method) => ({ url, method, headers: { "X-Key": `{{secrets.${secret}}}` } });
const input = { type: "object", properties: { order: { type: "integer" } } };
const opening = { ...withKey(desk, "DESK_KEY", "POST"), body: { order: "{{input.order}}" } };

const postern = await startPostern(
  {
    "specs/shop.json": {
      specVersion: 1,
      scripts: true,
      secrets: ["SHOP_KEY"],
      tools: [
        tool("list", "List orders.", withKey(shop, "SHOP_KEY")),
        tool("once", "Count the stock.", withKey(shop, "SHOP_KEY"), { rateLimit: { perDay: 1 } }),
      ],
    },
    "specs/desk.json": {
      specVersion: 1,
      instructions: "Tickets are in English.",
      secrets: ["DESK_KEY"],
      tools: [
        tool("list", "List tickets.", withKey(desk, "DESK_KEY")),
        tool("open", "Open a ticket.", opening, { input, confirm: true }),
      ],
    },
    "specs/open.json": {
      specVersion: 1,
      access: "public",
      scripts: false,
      tools: [tool("who", "Greet the caller.", { url: desk.url, query: { as: "{{caller.name}}" } })],
    },
    "postern.yaml": { keys: [keyEntry("clerk"), keyEntry("reader", { servers: ["*"], readOnly: true })] },
  },
  { vars },
);
const clients = [];
async function at(key = OWNER_KEY, via = "2026") {
  clients.push(await connect(postern.url, { key, via }));
  return clients.at(-1);
}
const owner = await at();
afterAll(() => Promise.all([...clients, postern, shop, desk].map((each) => each.close())));
beforeEach(() => void (shop.requests.length = desk.requests.length = 0));

const found = async (client, query) =>
  JSON.parse((await client.call("search_tools", { query })).text).tools.map(({ name }) => name);

test.each(["2026", "2025"])(
  "it lists search mode's tools, and says which servers there are: %s",
  async (via) => {
    const client = await at(OWNER_KEY, via);
    expect((await client.list()).map(({ name }) => name)).toEqual([
      "search_tools",
      "describe_tool",
      "call_read_tool",
      "call_write_tool",
      "run_read_script",
      "run_write_script",
    ]);
    expect(client.sdk.getInstructions()).toContain("desk: Tickets are in English.\nopen\nshop\n");
  },
);

test.each([
  ["list orders", "shop/list"],
  ["open a ticket", "desk/open"],
  ["desk list", "desk/list"],
  ["shop/once", "shop/once"],
])("a search for %j finds %s first", async (query, name) => {
  expect((await found(owner, query))[0]).toBe(name);
});

test("each tool keeps its own server's secret, limit and guard", async () => {
  expect(JSON.parse((await owner.call("describe_tool", { name: "desk/open" })).text).name).toBe("desk/open");
  await (await postern.connect("shop")).call("once");
  expect((await owner.call("call_read_tool", { name: "shop/once" })).text).toContain("Rate limit reached");

  const call = { name: "desk/open", arguments: { order: 1 } };
  const confirmation = tokenIn(await owner.call("call_write_tool", call));
  expect(desk.requests).toEqual([]);
  await owner.call("call_write_tool", { ...call, confirmation });
  expect([...shop.requests, ...desk.requests].map(({ headers }) => headers["x-key"])).toEqual(
    Object.values(vars),
  );
});

test("a script works across servers, but for one that has them off", async () => {
  const code = `for (const { id } of await call("shop/list")) await call("desk/open", { order: id });`;
  const confirmation = tokenIn(await owner.call("run_write_script", { code }));
  expect(await owner.call("run_write_script", { code, confirmation })).toMatchObject({ isError: false });
  expect(desk.requests.map(({ body }) => body)).toEqual([`{"order":1}`, `{"order":2}`]);
  expect((await owner.call("run_read_script", { code: `return call("open/who")` })).text).toContain(
    "Scripts are off",
  );
});

test("a caller sees only its own servers, and is a stranger at a public one", async () => {
  const clerk = await at(keyOf("clerk"));
  expect(await found(clerk, ["list tickets", "desk/list", "greet"])).not.toContain("desk/list");
  expect(JSON.stringify([clerk.sdk.getInstructions(), await clerk.list()])).not.toContain("desk");
  for (const name of ["desk/list", "list", "/list", "nowhere/list"])
    expect((await clerk.call("call_read_tool", { name })).text).toContain(`Unknown tool: "${name}"`);
  expect((await clerk.call("run_read_script", { code: `return call("desk/list")` })).isError).toBe(true);
  expect((await (await at(keyOf("reader"))).call("call_write_tool", { name: "desk/open" })).text).toContain(
    "Unknown",
  );

  await clerk.call("call_read_tool", { name: "open/who" });
  expect(desk.requests.map(({ url }) => url)).toEqual(["/?as=anonymous"]);
});

test("it works with OAuth, and a token opens only the URL that it was granted for", async () => {
  const statusAt = async (path, token) => {
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const body = JSON.stringify(callMessage("search_tools", { query: "a" }));
    const init = {
      method: "POST",
      body,
      headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
    };
    return fetch(postern.url + path, init);
  };
  const [, metadata] = /resource_metadata="([^"]+)"/.exec(
    (await statusAt("/mcp")).headers.get("www-authenticate"),
  );
  expect((await (await fetch(metadata)).json()).resource).toBe(`${postern.url}/mcp`);

  const steps = oauthSteps(postern.url);
  const refreshed = await (await steps.refresh(await steps.signIn("/mcp", keyOf("clerk")))).json();
  const forAll = refreshed.access_token;
  expect((await (await at(forAll)).call("call_read_tool", { name: "shop/list" })).text).toBe(
    `[{"id":1},{"id":2}]`,
  );
  const forShop = await obtainToken(`${postern.url}/shop/mcp`, OWNER_KEY);
  expect([(await statusAt("/mcp", forShop)).status, (await statusAt("/shop/mcp", forAll)).status]).toEqual([
    401, 401,
  ]);
});

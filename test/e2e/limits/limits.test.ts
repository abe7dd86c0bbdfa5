import { afterAll, beforeEach, expect, test } from "vitest";
import { callMessage, sha256, startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const input = { type: "object", properties: { id: { type: "string" } } };
const tool = (name, rateLimit) => ({
  name,
  input,
  rateLimit,
  http: { url: `${upstream.url}/${name}/{{input.id}}` },
});
const LIMITS = {
  burst: { perMinute: 40 },
  daily: { perDay: 2 },
  careless: { perMinute: 1 },
  batcher: { perMinute: 2 },
  single: { concurrency: 1 },
  hammer: { perMinute: 1 },
  first: { perMinute: 3 },
  second: { perMinute: 3 },
  usual: undefined,
  unlimited: "off",
};
const postern = await startPostern({
  "specs/a.json": {
    specVersion: 1,
    tools: [tool("free", "off"), tool("scarce", { perMinute: 1 }), tool("usual")],
  },
  "specs/budget.json": { specVersion: 1, rateLimit: { perMinute: 3 }, tools: [tool("free", "off")] },
  "specs/open.json": { specVersion: 1, access: "public", tools: [tool("scarce", { perMinute: 1 })] },
  "postern.yaml": {
    keys: Object.entries(LIMITS).map(([name, rateLimit]) => ({
      name,
      sha256: sha256(name),
      servers: ["*"],
      rateLimit,
    })),
  },
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));
beforeEach(() => {
  upstream.requests.length = 0;
  upstream.answer = () => ({ json: "ok" });
});

const OK = '"ok"';
async function call(key, name = "free", { server = "a", id = "1", headers = { "x-api-key": key } } = {}) {
  const { result } = await (await postern.post(server, callMessage(name, { id }), headers)).json();
  return result.content[0].text;
}
const times = (count, work) => Promise.all(Array.from({ length: count }, work));
const limiterOf = async (key) =>
  (await postern.miniflare.getDurableObjectNamespace("LIMITER")).getByName(`key:${sha256(key)}`);

test("200 calls at once under a limit of 40 admit exactly 40", async () => {
  const texts = await times(200, () => call("burst"));
  expect([texts.filter((text) => text === OK).length, upstream.requests.length]).toEqual([40, 40]);
  expect(texts.find((text) => text !== OK)).toMatch(
    /40 calls a minute \(perMinute\) for you\. Wait \d+ seconds/,
  );
});

test("counts survive eviction", async () => {
  expect(await call("daily")).toBe(OK);
  await postern.evict("Limiter", `key:${sha256("daily")}`);
  expect(await call("daily", "usual")).toBe(OK);

  await postern.evict("Limiter", `key:${sha256("daily")}`);
  expect(await call("daily")).toMatch(/2 calls a day.*Wait 86\d\d\d seconds/);
});

test("invalid calls spend nothing", async () => {
  for (const id of [1, "..", ""]) expect(await call("careless", "free", { id })).not.toBe(OK);
  expect(await call("careless")).toBe(OK);
});

test("a batch counts call by call", async () => {
  const batch = [1, 2, 3, 4].map((id) => callMessage("free", { id: "1" }, id));
  const answers = await (await postern.post("a", batch, { "x-api-key": "batcher" })).json();
  expect(answers.filter(({ result }) => !result.isError)).toHaveLength(2);
});

test("a running call holds its slot until it ends", async () => {
  const { promise: held, resolve: finish } = Promise.withResolvers();
  upstream.answer = () => held;
  const running = call("single");
  await expect.poll(() => upstream.requests.length).toBe(1);
  expect(await call("single")).toMatch(/1 call at once/);
  finish({ json: "ok" });
  expect([await running, await call("single"), await call("single")]).toEqual([OK, OK, OK]);
});

test("a caller who hammers is refused from memory", async () => {
  expect([await call("hammer"), await call("hammer")]).toEqual([OK, expect.stringMatching(/Rate limit/)]);
  // An object that was asked again would now answer that the key is revoked.
  await (await limiterOf("hammer")).revoke();
  expect(await times(5, () => call("hammer"))).toEqual(Array(5).fill(expect.stringMatching(/Rate limit/)));
});

test("a tool's limit counts for each caller, and leaves the other tools free", async () => {
  const texts = [
    await call("usual", "scarce"),
    await call("usual", "scarce"),
    await call("usual"),
    await call("unlimited", "scarce"),
  ];
  expect(texts).toEqual([OK, expect.stringMatching(/for this tool/), OK, OK]);
});

test("the built-in limit is 60 a minute, unless the key's limits are off", async () => {
  for (let count = 0; count < 61; count++)
    await Promise.all([call("usual", "usual"), call("unlimited", "usual")]);
  expect(upstream.requests).toHaveLength(60 + 61);
});

test("a server's budget is shared, and what it refuses costs the key nothing", async () => {
  const shared = (key) => call(key, "free", { server: "budget" });
  expect([await shared("first"), await shared("first"), await shared("second")]).toEqual([OK, OK, OK]);
  expect(await shared("second")).toMatch(/this server's callers together/);
  expect((await (await limiterOf("second")).usage()).total.perMinute).toBe(1);
});

test("a public server counts by address, and IPv6 by /64", async () => {
  const from = async (address) =>
    (await call(undefined, "scarce", { server: "open", headers: { "cf-connecting-ip": address } })) === OK;
  const admitted = [];
  for (const address of [
    "192.0.2.1",
    "192.0.2.1",
    "192.0.2.2",
    "2001:db8::1",
    "2001:DB8:0:0:ffff::2",
    "2001:db8:0:1::1",
  ])
    admitted.push(await from(address));
  expect(admitted).toEqual([true, false, true, true, false, true]);
});

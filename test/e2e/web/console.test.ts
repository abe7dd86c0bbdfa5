import { afterAll, describe, expect, test } from "vitest";
import { keyOf, MARKUP, startConsole } from "../../support/console.ts";
import { OWNER_KEY, sha256 } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const postern = await startConsole(upstream);
afterAll(() => Promise.all([postern.close(), upstream.close()]));

const secretOf = (name) => (name === "owner" ? OWNER_KEY : keyOf(name));
const get = (query, who = "owner", headers = {}) =>
  fetch(`${postern.url}/console/view?${query}`, { headers: { "x-api-key": secretOf(who), ...headers } });

async function view(query, who = "owner") {
  const response = await get(query, who);
  expect(response.status).toBe(200);
  return response.text();
}

const all = (html, pattern) => [...html.matchAll(pattern)].map(([, found]) => found);
const serversIn = (html) => all(html, /href="#server=(\w+)"/g);
const toolsIn = (html) => all(html, /href="[^"]*tool=(\w+)[^"]*"[^>]*><code>/g);

describe("signed out", () => {
  test("the page names nothing, and runs only its own script", async () => {
    const response = await fetch(postern.url);
    const policy = response.headers.get("content-security-policy");
    expect(policy).toMatch(/default-src 'none'.*frame-ancestors 'none'.*script-src 'nonce-/);
    expect(policy).not.toContain("unsafe");
    expect(response.headers.has("set-cookie")).toBe(false);
    const script = await (await fetch(`${postern.url}/console/script.js`)).text();
    expect((await response.text()) + script).not.toMatch(/desk|get_thing|finance|vote/);
  });

  test.each([
    "",
    "server=desk",
    "server=open",
    "server=none",
    "view=keys",
    "part=limits",
    `key=${OWNER_KEY}`,
  ])("?%s is refused", async (query) => {
    const response = await fetch(`${postern.url}/console/view?${query}`);
    expect(response.status).toBe(401);
    expect(await response.text()).not.toMatch(/desk|open/);
  });

  test.each(["lapsed", "unknown"])("the %s key is refused", async (who) => {
    expect((await get("", who)).status).toBe(401);
  });
});

test("another origin is refused, and nothing is cached", async () => {
  expect((await get("", "owner", { origin: "https://elsewhere.example" })).status).toBe(403);
  expect((await get("")).headers.get("cache-control")).toBe("no-store");
});

describe("a key sees only what it may use", () => {
  test.each([
    ["owner", ["desk", "large", "open"]],
    ["reader", ["desk", "open"]],
    ["bot-0", ["large", "open"]],
  ])("the servers of %s", async (who, want) => {
    expect(serversIn(await view("", who))).toEqual(want);
  });

  test.each([
    ["owner", "desk"],
    ["reader", "desk"],
    ["reader", "open"],
    ["finance", "desk"],
  ])("the tools of %s on %s are those that its client lists", async (who, server) => {
    const listed = await (await postern.connect(server, { key: secretOf(who) })).list();
    expect(toolsIn(await view(`server=${server}`, who)).sort()).toEqual(
      listed.map(({ name }) => name).sort(),
    );
  });

  test("counts leave out the rest", async () => {
    expect(await view("", "bot-0")).toContain(">345 tools<");
    expect(await view("server=large&q=rare", "bot-0")).toContain("0 tools found");
  });

  test.each([
    ["server=large", "server=none"],
    ["server=large&part=list", "server=none&part=list"],
    ["server=desk&tool=close_ticket", "server=desk&tool=none"],
    ["server=desk&tool=get_badge", "server=desk&tool=constructor"],
  ])("?%s looks like ?%s", async (closed, absent) => {
    const [first, second] = await Promise.all([get(closed, "reader"), get(absent, "reader")]);
    expect([first.status, await first.text()]).toEqual([404, await second.text()]);
  });

  test.each(["view=keys", "view=keys&part=list"])("?%s is the owner's", async (query) => {
    expect((await get(query, "reader")).status).toBe(403);
  });

  test("only the owner hears of unset secrets", async () => {
    expect(await view("server=desk")).toContain("DESK_TOKEN is not set");
    expect(await view("server=desk", "reader")).not.toContain("DESK_TOKEN");
  });
});

test("a server shows its URL and each client's set-up, without the key", async () => {
  const html = await view("server=desk");
  expect(all(html, /<summary>([^<]+)/g)).toEqual([
    "Claude Code",
    "claude.ai",
    "ChatGPT",
    "Cursor",
    "VS Code",
  ]);
  expect(html).toContain(`claude mcp add --transport http desk ${postern.url}/desk/mcp`);
  expect(html).not.toContain(OWNER_KEY);
});

test.each([
  ["get_ticket", ["read-only"]],
  ["create_ticket", [expect.stringMatching(/writes|destructive/)]],
  ["close_ticket", ["destructive", "idempotent", "asks first"]],
])("%s shows its hints and cost", async (tool, want) => {
  const html = await view(`server=desk&part=list&q=${tool}`);
  expect(all(html, /class="badge[^>]*>([^<]+)/g)).toEqual(want);
  expect(html).toMatch(/≈ \d+ tokens/);
});

test.each([
  ["", "1,234 tools, page 1 of 50", 25],
  ["page=50", "1,234 tools, page 50 of 50", 9],
  ["page=999", "1,234 tools, page 50 of 50", 9],
  ["page=-1", "1,234 tools, page 1 of 50", 25],
  ["page=x", "1,234 tools, page 1 of 50", 25],
  ["q=RARE+thing", "1 tool found", 1],
  ["q=thing_123", "5 tools found", 5],
  ["q=.*", "0 tools found", 0],
])("a long list, given ?%s", async (query, tally, rows) => {
  const html = await view(`server=large&part=list&${query}`);
  expect(html).toContain(`>${tally}<`);
  expect(toolsIn(html)).toHaveLength(rows);
});

test.each([
  "",
  "server=desk&tool=get_ticket",
  "server=desk&tool=create_ticket",
  `server=desk&q=${encodeURIComponent(`">${MARKUP}`)}`,
])("markup stays text in ?%s", async (query) => {
  const html = await view(query);
  expect(html).toContain("&lt;script&gt;");
  expect(html).not.toMatch(/<script|<img/);
});

test("a key and the owner both see what is left of its limits", async () => {
  await (await postern.connect("desk", { key: keyOf("metered") })).call("ping");
  expect(await view("part=limits", "metered")).toContain("1 of 2 calls left in 24 hours");
  expect(await view("view=keys&q=metered")).toMatch(/1 call in 24 hours.*1 of 2 calls left in 24 hours/);
});

test("with a tool open, each span shows the limit that is nearest", async () => {
  const limitsAt = async (query, who) =>
    all(await view(`part=limits&${query}`, who), /class="meter">([^<]*)/g);
  await (await postern.connect("desk", { key: keyOf("reader") })).call("get_ticket", { id: "1" });
  expect((await limitsAt("server=desk&tool=get_ticket", "reader"))[0]).toBe(
    "59 of 60 calls left this minute for this tool",
  );
  expect(await limitsAt("server=desk&tool=get_badge", "reader")).toEqual(
    await limitsAt("server=desk&tool=none", "reader"),
  );
  // Where a key counts as a stranger, so do its calls.
  await (await postern.connect("open", { key: keyOf("reader") })).call("vote");
  expect((await limitsAt("server=open&tool=vote", "reader"))[0]).toMatch(/^59 of 60/);
});

test("the owner's keys come in pages that fit 50 subrequests", async () => {
  const pages = await Promise.all([1, 2, 3].map((page) => view(`view=keys&page=${page}`)));
  expect(pages.map((html) => all(html, /data-name="([^"]+)/g).length)).toEqual([25, 25, 15]);
  expect(pages[0]).toMatch(/lapsed<\/strong> <span[^>]*>expired/);
});

test("a revoked key is marked, and shut out", async () => {
  await view("", "leaver");
  await fetch(`${postern.url}/admin/keys/${sha256(keyOf("leaver"))}/revoke`, {
    method: "POST",
    headers: { "x-api-key": OWNER_KEY },
  });
  expect(await view("view=keys&q=leaver")).toContain(">revoked<");
  expect((await get("", "leaver")).status).toBe(401);
});

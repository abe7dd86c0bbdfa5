import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { dryDeploy, linkPostern, notesApi, notesSpec, project, upstream } from "../cli/support.ts";
import { connect, tokenIn } from "../support/clients.ts";
import { oauthSteps } from "../support/oauth.ts";
import { buildRelease } from "./release.ts";

/** Version 0.1.0 makes a project and its state. Both versions are driven through the CLI and HTTP alone. */

const MINUTES = 60_000;
const release = {};

beforeAll(() => {
  release.dir = buildRelease("7c54620");
  release.options = { bin: join(release.dir, "bin/postern.js") };
}, 10 * MINUTES);

async function releasedProject(api) {
  const folder = project({ ".dev.vars": "NOTES_KEY=a-value-for-tests\n", "api.json": notesApi(api.url) });
  linkPostern(folder.dir, release.dir);
  for (const args of [
    ["init", "--yes", "--name", "mcp", "--env", "staging"],
    ["add", "api.json", "--name", "added"],
  ])
    expect(await folder.run(args, release.options)).toMatchObject({ code: 0 });
  writeFileSync(folder.path("specs/notes.yaml"), notesSpec(api));
  return folder;
}

test("the state that 0.1.0 wrote holds", { timeout: 5 * MINUTES }, async () => {
  const api = await upstream();
  const folder = await releasedProject(api);
  const keys = {};
  for (const [name, ...rules] of [["revoked"], ["counted", "--per-day", "3"], ["app"]])
    keys[name] = (
      await folder.json(["keys", "create", name, "--servers", "*", ...rules], release.options)
    ).key;

  const before = await folder.dev([], release.options);
  const { url } = before;
  const oauth = oauthSteps(url);
  const statusFor = async (key) =>
    (await fetch(`${url}/notes/mcp`, { method: "POST", headers: { authorization: `Bearer ${key}` } })).status;
  async function call(key, name, input = {}, server = "notes") {
    const client = await connect(`${url}/${server}`, { key });
    return client.call(name, input).finally(() => client.close());
  }
  const read = (key) => call(key, "get_note", { id: 1 });
  const succeeded = { isError: false, text: `{"ok":true}` };
  const erasures = () => api.requests.filter(({ method }) => method === "DELETE").length;

  for (const key of [keys.counted, keys.counted, keys.revoked])
    expect(await read(key)).toMatchObject(succeeded);
  const grant = await oauth.signIn("/notes/mcp", keys.app);
  const confirmation = tokenIn(await call(before.key, "erase"));
  expect(await call(before.key, "erase", { confirmation })).toMatchObject(succeeded);
  // The key stays in this project, as after a rollback, so only the stored revocation can refuse it.
  const elsewhere = project({ "postern.yaml": folder.read("postern.yaml") });
  const revoke = ["keys", "revoke", "revoked", "--url", url];
  expect(await elsewhere.run(revoke, { ...release.options, env: { POSTERN_KEY: before.key } })).toMatchObject(
    { code: 0 },
  );
  await before.stop();

  linkPostern(folder.dir);
  // A grant is for one URL.
  const after = await folder.dev(["--port", new URL(url).port]);
  expect([after.url, after.key]).toEqual([url, before.key]);

  expect(await statusFor(keys.revoked)).toBe(401);
  expect(await statusFor(keys.app)).not.toBe(401);

  expect(await read(keys.counted)).toMatchObject(succeeded);
  expect(await read(keys.counted)).toMatchObject({ isError: true, text: expect.stringContaining("perDay") });

  expect(await read(grant.access_token)).toMatchObject(succeeded);
  const refreshed = await (await oauth.refresh(grant)).json();
  expect(await read(refreshed.access_token)).toMatchObject(succeeded);
  const again = await oauth.signIn("/notes/mcp", keys.app, grant.client_id);
  expect(await read(again.access_token)).toMatchObject(succeeded);

  expect((await call(after.key, "erase", { confirmation })).text).toContain("already used");
  expect(erasures()).toBe(1);

  expect(await call(keys.app, "listNotes", {}, "added")).toMatchObject(succeeded);
});

test("the links that 0.1.0 gave open, and say that they are void", { timeout: 5 * MINUTES }, async () => {
  const api = await upstream();
  const folder = await releasedProject(api);
  const refund = {
    name: "refund",
    description: "Refunds an order.",
    input: { type: "object", properties: { id: { type: "string" } } },
    http: { method: "POST", url: `${api.url}/orders/{{input.id}}/refund` },
    confirm: {
      by: "person",
      message: "Refund {{input.id}}?",
      preview: { http: { url: `${api.url}/orders` } },
    },
  };
  writeFileSync(folder.path("specs/shop.json"), JSON.stringify({ specVersion: 1, tools: [refund] }));
  const { key } = await folder.json(
    ["keys", "create", "finance", "--servers", "*", "--approver"],
    release.options,
  );

  const before = await folder.dev([], release.options);
  async function call(id, confirmation) {
    const client = await connect(`${before.url}/shop`, { key: before.key });
    return client.call("refund", { id, confirmation }).finally(() => client.close());
  }
  async function post(token, fields) {
    const body = new URLSearchParams({ key, ...fields });
    const response = await fetch(`${before.url}/approve/${token}`, { method: "POST", body });
    return { status: response.status, page: await response.text() };
  }
  const tokens = {};
  for (const id of ["waiting", "approved", "declined"]) tokens[id] = tokenIn(await call(id));
  await post(tokens.approved, { decision: "approve" });
  await post(tokens.declined, { decision: "decline" });
  await before.stop();

  linkPostern(folder.dir);
  await folder.dev(["--port", new URL(before.url).port]);
  expect((await post(tokens.declined)).page).toContain("Declined by finance");
  for (const id of ["waiting", "approved"]) {
    expect((await post(tokens[id])).page).toMatch(new RegExp(`can no longer be used.*Refund ${id}\\?`));
    expect((await post(tokens[id], { decision: "approve" })).status).toBe(409);
  }
  const renewed = tokenIn(await call("approved", tokens.approved));
  await post(renewed, { decision: "approve" });
  await call("approved", renewed);
  expect(api.requests.filter(({ method }) => method === "POST")).toMatchObject([
    { path: "/orders/approved/refund" },
  ]);
});

test("the project that 0.1.0 made deploys as it is", { timeout: 5 * MINUTES }, async () => {
  const folder = await releasedProject(await upstream());
  const config = folder.read("wrangler.toml");
  linkPostern(folder.dir);

  expect((await folder.json(["check"])).problems).toEqual([]);
  expect((await folder.run(["update"])).stdout).toBe("added is up to date.\n");
  for (const [env, name] of [
    ["", "production"],
    ["staging", "staging"],
  ]) {
    const { code, stdout, stderr } = await dryDeploy(folder.dir, `--env=${env}`);
    // npm's own warnings are about the machine's npm config.
    expect({ code, stderr: stderr.replace(/^npm warn .*\n/gm, "") }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toContain("catalog/notes/");
    expect(stdout).toContain(`POSTERN_ENVIRONMENT ("${name}")`);
  }
  await folder.run(["init"]);
  expect(folder.read("wrangler.toml")).toBe(config);
});

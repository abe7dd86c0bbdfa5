import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";
import { loggedCalls } from "../support/activity.ts";
import { connect, tokenIn } from "../support/clients.ts";
import { OWNER_KEY } from "../support/postern.ts";
import { BIN, launch, notesApi, notesSpec, POLLING, project, upstream } from "./support.ts";

/** A connection for each use, since a rebuild ends those that are open. */
async function using({ url, key }, server, work) {
  const client = await connect(`${url}/${server}`, { key });
  return work(client).finally(() => client.close());
}
const toolsOf = (dev, server) =>
  using(dev, server, async (client) => (await client.list()).map(({ name }) => name));
const call = (dev, name, input = {}) => using(dev, "notes", (client) => client.call(name, input));
const eventually = (check) => vi.waitFor(check, POLLING);

test("dev makes a private key, follows changes, and keeps the last good build and its state", async () => {
  const api = await upstream();
  const folder = project({ "specs/notes.yaml": notesSpec(api), ".dev.vars": "NOTES_KEY=first-secret" });
  const dev = await folder.dev();
  expect(folder.read(".dev.vars")).toMatch(
    new RegExp(
      `^NOTES_KEY=first-secret\nPOSTERN_KEY=${dev.key}\nPOSTERN_STORAGE_KEY=postern_[0-9a-f]{64}\n$`,
    ),
  );
  expect(statSync(folder.path(".dev.vars")).mode & 0o777).toBe(0o600);
  expect(folder.read(".gitignore")).toContain(".dev.vars");
  const confirmation = tokenIn(await call(dev, "erase"));

  writeFileSync(
    folder.path("specs/more.yaml"),
    "specVersion: 1\napi: { document: ../new/folder/api.json, expose: reads }",
  );
  await dev.sees(/specs\/more\.yaml:2: error: .*does not exist[^]*still serving/);
  expect(await toolsOf(dev, "notes")).toEqual(["get_note", "erase"]);

  mkdirSync(folder.path("new/folder"), { recursive: true });
  writeFileSync(folder.path("new/folder/api.json"), JSON.stringify(notesApi(api.url)));
  await eventually(async () => expect(await toolsOf(dev, "more")).toEqual(["listNotes", "listUsers"]));

  writeFileSync(folder.path("saved"), folder.read(".dev.vars").replace("first", "other"));
  renameSync(folder.path("saved"), folder.path(".dev.vars"));
  rmSync(folder.path("specs/more.yaml"));
  await eventually(async () => {
    await call(dev, "get_note", { id: 1 });
    expect(api.requests.at(-1).headers["x-key"]).toBe("other-secret");
    expect(dev.stdout.split("Rebuilt.").at(-1)).not.toContain("/more/mcp");
  });
  expect((await call(dev, "erase", { confirmation })).isError).toBe(false);

  expect((await dev.stop("SIGINT")).code).toBe(0);
  await eventually(() => expect(fetch(`${dev.url}/health`)).rejects.toThrow("fetch failed"));
}, 180_000);

test("dev serves one file, and the environment wins over --env-file and that over .dev.vars", async () => {
  const api = await upstream();
  const folder = project({
    "one/notes.yaml": notesSpec(api),
    "specs/broken.yaml": "[",
    ".dev.vars": `NOTES_KEY=from-dev-vars\nPOSTERN_KEY=${"x".repeat(40)}`,
    "my.env": `NOTES_KEY=from-env-file\nPOSTERN_KEY=${"y".repeat(40)}`,
  });
  const dev = await folder.dev(["one/notes.yaml", "--env-file", "my.env"], {
    env: { POSTERN_KEY: OWNER_KEY },
  });
  await call({ url: dev.url, key: OWNER_KEY }, "get_note", { id: 1 });
  expect(api.requests).toMatchObject([{ headers: { "x-key": "from-env-file" } }]);
  expect(dev.stdout).not.toContain(OWNER_KEY);
});

test("dev does not start on a busy port, a broken spec or a short key", async () => {
  const api = await upstream();
  const { port } = new URL(api.url);
  const folder = project({ "specs/notes.json": notesApi(api.url) });
  expect(await folder.run(["dev", "--port", port])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: Port \d+ is in use\..*\n$/),
  });
  expect(await folder.run(["dev", "--port", "0"], { env: { POSTERN_KEY: "short" } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("under 32 characters"),
  });
  expect(await project({ "specs/a.yaml": "a: b: c" }).run(["dev", "--port", "0"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("specs/a.yaml:1: error:"),
  });
});

test("npm start serves the shop, and its curl works as pasted", async () => {
  const since = Date.now();
  const run = launch(process.execPath, ["examples/start.ts", "--port", "0"], {
    cwd: PACKAGE_DIR,
    env: { POSTERN_KEY: OWNER_KEY },
  });
  const [curl, url] = await run.sees(/curl -s (http:\/\/[\d.:]+).*(?=\n)/);
  const { stdout } = await launch("sh", ["-c", curl]).ended;
  expect(stdout).toContain("search_products");
  const found = await using({ url, key: OWNER_KEY }, "shop", (client) =>
    client.call("search_products", { query: "kettle" }),
  );
  expect(found.text).toContain("Stovetop kettle");
  expect(run.stdout).toMatch(/SHOP_API_KEY=\S+/);
  const seeded = await loggedCalls({ url }, { since, outcome: "failed" }, 3);
  expect(seeded.map(({ status }) => status)).toEqual([expect.any(Number), null, 404]);
  const inbox = async () => (await fetch(`${url}/approvals`, { headers: { "x-api-key": OWNER_KEY } })).json();
  await expect
    .poll(async () => (await inbox()).approvals, { timeout: 20_000 })
    .toContainEqual(expect.objectContaining({ tool: "cancel_order", status: "waiting", mayDecide: true }));
  expect((await run.stop()).code).toBe(0);
});

test("dev ends when the shell that npm started it in dies", async () => {
  const folder = project({ "specs/notes.json": notesApi("https://api.test") });
  const script = `"${process.execPath}" "${BIN}" dev --port 0; true`;
  const shell = launch("sh", ["-c", script], {
    cwd: folder.dir,
    env: { npm_lifecycle_script: "postern dev" },
  });
  const [url] = await shell.sees(/http:\/\/[\d.:]+(?=\/)/);
  await shell.stop("SIGKILL");
  await eventually(() => expect(fetch(`${url}/health`)).rejects.toThrow("fetch failed"));
});

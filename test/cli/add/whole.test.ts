import { mkdirSync, readdirSync, rmSync, watch } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openapi } from "../../support/project.ts";
import { notesApi, operation, project, upstream } from "../support.ts";

/** `add` and `update` write all of a document or none of it. */

const FILES = "specs/openapi/a.files";

/** A document with a file for each operation's parameter. `answers` replaces a file's response. */
async function splitApi(count) {
  const site = { version: "v1", answers: {}, count };
  const pathAt = (_, index) => [
    `/t${index}`,
    { get: operation(`t${index}`, { parameters: [{ $ref: `p${index}.json` }] }) },
  ];
  const { url } = await upstream(({ path }) => {
    if (path === "/api.json")
      return { json: openapi("/", Object.fromEntries(Array.from({ length: site.count }, pathAt))) };
    return site.answers[path] ?? { json: { name: site.version, in: "query", schema: { type: "string" } } };
  });
  return Object.assign(site, { add: ["add", `${url}/api.json`, "--name", "a"] });
}

const versionsIn = (folder) =>
  readdirSync(folder.path(FILES)).map((file) => JSON.parse(folder.read(`${FILES}/${file}`)).name);

test("update writes nothing when a file fails to download", async () => {
  const site = await splitApi(2);
  const folder = project();
  await folder.run(site.add);
  site.version = "v2";
  for (const answer of [
    { status: 404 },
    { status: 500 },
    { status: 302, headers: { location: "ftp://127.0.0.1/p1.json" } },
    { body: "<html>Back in five minutes</html>" },
    { body: "Back in five minutes" },
    { json: { error: "maintenance" } },
  ]) {
    site.answers["/p1.json"] = answer;
    const { code } = await folder.run(["update", "--yes"]);
    expect({ answer, code, versions: versionsIn(folder) }).toEqual({
      answer,
      code: 1,
      versions: ["v1", "v1"],
    });
  }
});

test("a reference that was always broken does not stop an update, and a file that is no longer named goes", async () => {
  const site = await splitApi(3);
  site.answers["/p0.json"] = { status: 404 };
  const folder = project();
  await folder.run(site.add);
  Object.assign(site, { version: "v2", count: 2 });
  expect(await folder.run(["update", "--yes"])).toMatchObject({ code: 0 });
  expect(versionsIn(folder)).toEqual(["v2"]);
});

/** Sends `signal` as soon as the command starts to write. */
function interrupted(folder, args, signal) {
  mkdirSync(folder.path("specs/openapi"), { recursive: true });
  const run = folder.start(args);
  const watcher = watch(folder.path("specs/openapi"), () => (watcher.close(), run.stop(signal)));
  onTestFinished(() => watcher.close());
  return run.ended;
}

test("Ctrl-C leaves add and update whole, and a kill leaves one version", async () => {
  const site = await splitApi(400);
  const folder = project();
  await interrupted(folder, site.add, "SIGINT");
  expect(readdirSync(folder.path("specs"))).toEqual(["a.yaml", "openapi"]);
  expect(versionsIn(folder)).toEqual(Array(400).fill("v1"));

  site.version = "v2";
  await interrupted(folder, ["update", "--yes"], "SIGINT");
  expect(versionsIn(folder)).toEqual(Array(400).fill("v2"));

  site.version = "v3";
  await interrupted(folder, ["update", "--yes"], "SIGKILL");
  expect(new Set(versionsIn(folder)).size).toBe(1);
  site.version = "v4";
  await folder.run(["update", "--yes"]);
  expect(versionsIn(folder)).toEqual(Array(400).fill("v4"));
  expect(readdirSync(folder.path("specs/openapi"))).toEqual(["a.files", "a.json"]);
  expect(readdirSync(folder.path(".postern"))).toEqual([".gitignore"]);
});

test("add finishes what a killed one began, and overwrites no other text", async () => {
  const site = await splitApi(1);
  const folder = project();
  await folder.run(site.add);
  rmSync(folder.path("specs/a.yaml"));
  site.version = "v2";
  expect((await folder.run(site.add)).stderr).toContain(`${FILES}/p0.json already exists`);
  site.version = "v1";
  expect(await folder.run(site.add)).toMatchObject({ code: 0 });
});

test("of several adds of one name, one is written and the others say so", async () => {
  const hosts = ["a.test", "b.test", "c.test"];
  const folder = project(
    Object.fromEntries(hosts.map((host) => [`${host}.json`, notesApi(`https://${host}`)])),
  );
  const runs = await Promise.all(hosts.map((host) => folder.run(["add", `${host}.json`, "--name", "x"])));
  const added = hosts.filter((_, index) => runs[index].code === 0);
  expect(added).toHaveLength(1);
  expect(folder.read("specs/x.yaml")).toContain(added[0]);
  expect(folder.read("specs/openapi/x.json")).toContain(added[0]);
  expect(runs.filter(({ stderr }) => stderr.includes("already exists"))).toHaveLength(2);
});

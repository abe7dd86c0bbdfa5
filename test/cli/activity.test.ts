import { expect, test } from "vitest";
import { callTable, csvLine, jsonLine } from "../../src/cli/commands/activity/formats.ts";
import { connect } from "../support/clients.ts";
import { notesSpec, project, upstream } from "./support.ts";

test("it follows a running dev, and reads its state once it has stopped", async () => {
  const api = await upstream(({ path }) => ({ status: path === "/notes/2" ? 503 : 200, json: {} }));
  const folder = project({ "specs/notes.yaml": notesSpec(api), ".dev.vars": "NOTES_KEY=first-secret" });
  const dev = await folder.dev();
  const client = await connect(`${dev.url}/notes`, { key: dev.key });
  await client.call("get_note", { id: 1 });
  const following = folder.start(["activity", "--follow", "--json"]);
  await following.sees(/\/notes\/1/);
  await client.call("get_note", { id: 2 });
  await following.sees(/\/notes\/2.*\n/);
  await client.close();
  const { stdout: lines } = await following.stop();
  expect(
    lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).path),
  ).toEqual(["/notes/1", "/notes/2"]);

  const remote = await folder.run(["activity", "--url", dev.url, "--outcome", "failed", "--since", "1h"]);
  expect(remote.stdout).toMatch(
    /^TIME.*\n.* owner +notes\/get_note +upstream_error 503 +\d+ +GET \/notes\/2\n {2}The API answered 503: .*\n$/,
  );

  await dev.stop();
  const { stdout, stderr, code } = await folder.run(["activity", "--csv", "--limit", "1"]);
  expect([code, stderr]).toEqual([0, "These are the newest 1 call. For more, raise --limit.\n"]);
  expect(stdout).toMatch(
    /^time,caller,.*\n"[^"]+","owner","notes","get_note","upstream_error",503,"GET",.*\n$/,
  );
}, 120_000);

test("a bad --since is refused", async () => {
  const { code, stderr } = await project().run(["activity", "--since", "yesterday"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("such as 30m, 24h or 7d")]);
});

const call = { time: "2027-01-02T00:00:00.000Z", server: "a", outcome: "ok", ms: 1 };

test.each([
  ["=1+1", `"'=1+1"`],
  [" @SUM(A1)", `"' @SUM(A1)"`],
  ["\t-2", `"'\t-2"`],
  [`a",=1`, `"a"",=1"`],
  ["a\n=1", String.raw`"a\n=1"`],
])("in CSV, %j stays text", (caller, cell) => {
  expect(csvLine({ ...call, caller })).toContain(`Z",${cell},"a"`);
});

test("no format lets a name control a terminal", () => {
  const named = { ...call, caller: "a\u001b[2J\u009b\u202eb", approvedBy: "\u001b[2J" };
  for (const text of [csvLine(named), jsonLine(named), callTable([named], true)])
    expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(JSON.parse(jsonLine(named))).toEqual(named);
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { inProject } from "../support/project.ts";
import { startFixture } from "./fixture.ts";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const SUITE = fileURLToPath(import.meta.resolve("@modelcontextprotocol/conformance/dist/index.js"));
const EXPECTED = parse(read("expected-failures.yaml"));

/** The suite adds this check to nearly every scenario, even one that tested nothing, so it is no pass. */
const INCIDENTAL = "wire-schema-valid";

const fixture = await startFixture();
afterAll(() => fixture.close());

/** Every check of every scenario for this revision. */
const runSuite = (revision) =>
  inProject({}, async (dir) => {
    const options = ["--url", fixture.url, "--suite", "all", "--spec-version", revision, "--output-dir", dir];
    await once(spawn(process.execPath, [SUITE, "server", ...options], { stdio: "ignore" }), "close");
    return readdirSync(dir).flatMap((folder) => {
      const scenario = /^server-(.+)-\d{4}-\d\d-\d\dT/.exec(folder)[1];
      const checks = JSON.parse(readFileSync(join(dir, folder, "checks.json"), "utf8"));
      return checks.map(({ id, status, errorMessage }) => ({ scenario, id, status, errorMessage }));
    });
  });

const covers = (entry, { scenario, id }) =>
  id !== INCIDENTAL && [scenario, `${scenario}:${id}`].includes(entry);
const hasFailed = ({ status }) => ["FAILURE", "WARNING"].includes(status);
const countOf = (checks) => new Set(checks.map(({ scenario, id }) => `${scenario}:${id}`)).size;

describe.each(["2025-11-25", "2026-07-28"])("the official suite for %s", (revision) => {
  const entries = EXPECTED.flatMap((group) => [...(group.both ?? []), ...(group[revision] ?? [])]);
  const isExcused = (check) => entries.some((entry) => covers(entry, check));
  let checks;
  beforeAll(async () => (checks = await runSuite(revision)));

  test("fails only where expected", () => {
    expect(checks.filter((check) => hasFailed(check) && !isExcused(check))).toEqual([]);
  });

  test("still fails wherever expected", () => {
    const failed = checks.filter(hasFailed);
    expect(entries.filter((entry) => !failed.some((check) => covers(entry, check)))).toEqual([]);
  });

  test("gives the figures in the manual", () => {
    const passed = checks.filter(
      (check) => check.status === "SUCCESS" && check.id !== INCIDENTAL && !isExcused(check),
    );
    const row = read("../../docs/protocol.md").match(
      new RegExp(`^\\| ${revision} +\\| (\\d+) +\\| (\\d+) +\\|`, "m"),
    );
    expect(row.slice(1).map(Number)).toEqual([countOf(passed), countOf(checks.filter(hasFailed))]);
  });
});

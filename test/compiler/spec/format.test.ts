import { expect, test } from "vitest";
import { compile } from "../../support/project.ts";
import { api, errorAt, errorsOf, http, problemsOf, URL_A } from "./support.ts";

test.each([
  ["an unknown key", "descripton: x", 2, /Unknown key "descripton"\. Did you mean "description"/],
  ["an unknown key in a tool", http(URL_A, "    outptu: {}"), 6, /"tools\[0\]\.outptu".*"output"/],
  ["an unknown key in a union", api("  expose: {tag: [things]}"), 4, /Did you mean "tags"/],
  ["a wrong word", api("  expose: read"), 4, /must be .*all or reads.*got the string "read"/],
  [
    "a limit out of range",
    http(`{url: "https://a.example", timeoutMs: 5}`),
    5,
    /timeoutMs must be at least 100/,
  ],
  ["a missing key", "tools:\n  - description: x", 3, /tools\[0\]\.name is required/],
  ["nothing to serve", api(""), 1, /serves nothing/],
  ["a name used twice", `${http(URL_A)}  - {name: t, http: ${URL_A}}`, 6, /already that of another tool/],
  ["a list over its budget", api("  expose: all\nmaxListTokens: 20"), 5, /over maxListTokens/],
])("the error for %s gives its line and cause", async (_name, spec, line, cause) => {
  expect(await errorsOf(spec)).toContainEqual(errorAt(line, cause));
});

test("one run reports the faults of every tool", async () => {
  const problems = await problemsOf(
    `tools:\n  - {name: a, htp: {}}\n  - {name: b, http: {url: "/x"}}\n  - {name: c}`,
  );
  expect(problems.map(({ line }) => line)).toEqual([3, 4, 5]);
});

test("a spec saved with a BOM, CRLF, anchors and an unquoted version reads as a clean one", async () => {
  const spec = `\uFEFFspecVersion: 1\nversion: 1.10\ntools:\n  - &a {name: a, http: ${URL_A}}\n  - {<<: *a, name: b}\n`;
  const { servers } = await compile({ "specs/A.YML": spec.replaceAll("\n", "\r\n") });
  expect(servers).toMatchObject([
    { info: { name: "A", version: "1.10" }, listed: [{ name: "a" }, { name: "b" }] },
  ]);
});

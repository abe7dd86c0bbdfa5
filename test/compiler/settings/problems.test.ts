import { describe, expect, test } from "vitest";
import { api, problemsOf } from "../spec/support.ts";

describe("an error in postern.yaml gives its line and cause", () => {
  const key = (more) => `keys:\n  - name: bot\n    sha256: "${"a".repeat(64)}"\n${more}`;
  test.each([
    ["no servers", key(""), 2, /servers is required/],
    ["an unknown server", key("    servers: [b]"), 4, /"b" matches no server/],
    ["an unknown tool", key("    servers: [a]\n    denyTools: [putThings]"), 5, /Did you mean "putThing"/],
    [
      "an unknown secret",
      key("    servers: [a]\n    secrets: {K: K_ACME}"),
      5,
      /None of its servers has the secret K/,
    ],
    [
      "a date that could be read two ways",
      key("    servers: [a]\n    expires: 01/02/2028"),
      5,
      /such as 2027-06-30/,
    ],
    ["an origin with a path", "allowedOrigins: [https://a.example/app]", 1, /must be an origin/],
    ["a limit of nothing", "rateLimit: {perMinute: 0}", 1, /at least 1/],
  ])("%s", async (_name, settings, line, cause) => {
    expect(await problemsOf(api("  expose: all"), { "postern.yaml": settings })).toEqual([
      { severity: "error", file: "postern.yaml", line, message: expect.stringMatching(cause) },
    ]);
  });

  test("comments alone are no error", async () => {
    expect(await problemsOf(api("  expose: all"), { "postern.yaml": "# nothing yet\r\n" })).toEqual([]);
  });
});

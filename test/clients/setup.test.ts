import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { clientSetups, shellWord } from "../../src/clients/setup.ts";

const url = "https://tools.example/shop/mcp";
const setups = (given) =>
  Object.fromEntries(
    clientSetups({ name: "shop", url, oauth: true, ...given }).map((each) => [each.id, each]),
  );

test.each([
  ["no key", {}, `shop ${url} --header "Authorization: Bearer YOUR_KEY"`],
  ["a key", { key: "postern_abc" }, `shop ${url} --header "Authorization: Bearer postern_abc"`],
  ["a public server", { public: true, key: "postern_abc" }, `shop ${url}`],
  ["a name that it would refuse", { public: true, name: "shop.v2" }, `shop-v2 ${url}`],
])("Claude Code, given %s", (_, given, want) => {
  expect(setups(given)["claude-code"].text).toBe(`claude mcp add --transport http ${want}`);
});

test.each(["", "a b", "it's", '"', "$HOME", "`id`", "a\\b", "a!b", "*", "~", "a\nb", "http://[::1]:1/a?b&c"])(
  "a shell reads back %j",
  (text) => {
    expect(execFileSync("sh", ["-c", `printf '<%s>' ${shellWord(text)}`]).toString()).toBe(`<${text}>`);
  },
);

test("Cursor's file holds any key as it is", () => {
  expect(JSON.parse(setups({ key: 'a"\\b' }).cursor.text)).toEqual({
    mcpServers: { shop: { url, headers: { Authorization: 'Bearer a"\\b' } } },
  });
});

test("VS Code gets the portable format, in a file outside the project", () => {
  const { steps, text } = setups({ key: "postern_abc" }).vscode;
  expect(steps).toBe("Add this to ~/.copilot/mcp-config.json.");
  expect(JSON.parse(text)).toEqual({
    mcpServers: { shop: { type: "http", url, headers: { Authorization: "Bearer postern_abc" } } },
  });
});

test.each([
  ["OAuth", {}, url, /give your key/],
  ["a public server", { public: true, oauth: false }, url, /no authentication/],
  ["no OAuth", { oauth: false }, undefined, /turned off/],
  ["loopback", { url: "http://127.0.0.1:8787/shop/mcp" }, undefined, /Deploy first/],
])("hosted clients, given %s", (_, given, text, steps) => {
  for (const id of ["claude-ai", "chatgpt"]) {
    expect(setups(given)[id].text).toBe(text);
    expect(setups(given)[id].steps).toMatch(steps);
  }
});

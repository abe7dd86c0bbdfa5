import { expect, test } from "vitest";
import { compile } from "../../support/project.ts";

const server = (host, secret) => ({
  specVersion: 1,
  secrets: [secret],
  tools: [{ name: "get", http: { url: `https://${host}`, headers: { key: `{{secrets.${secret}}}` } } }],
});
const withRule = (rule) =>
  compile({
    "specs/shop.json": server("shop.example", "SHOP_KEY"),
    "specs/office.json": server("shop.example", "OFFICE_KEY"),
    "specs/bank.json": server("bank.example", "BANK_KEY"),
    "postern.yaml": `keys:\n  - { name: bot, sha256: ${"a".repeat(64)}, servers: shop,\n      ${rule} }`,
  });

test("a variable keeps the spelling that it was written in", async () => {
  const { settings } = await withRule(
    "vars: { a: 1.10, b: 12e3, c: 007, d: 0x1f, e: 9007199254740993, f: 42, g: true }",
  );
  expect(Object.values(settings.keys)[0].rules.vars).toEqual({
    a: "1.10",
    b: "12e3",
    c: "007",
    d: "0x1f",
    e: "9007199254740993",
    f: 42,
    g: true,
  });
});

test.each([
  ["secrets: { SHOP_KEY: BANK_KEY }", "error", /BANK_KEY would be sent to shop\.example/],
  ["environments: []", "error", /is empty/],
  ["environments: [prod*]", "error", /with no \*/],
  ["approver: true, readOnly: true", "warning", /can decide nothing/],
])("%s gives one %s", async (rule, severity, cause) => {
  expect((await withRule(rule)).problems.all).toMatchObject([
    { severity, file: "postern.yaml", line: 3, message: expect.stringMatching(cause) },
  ]);
});

test.each(["SHOP_KEY_ACME", "OFFICE_KEY", "SHOP_KEY"])("%s may stand for SHOP_KEY", async (name) => {
  expect((await withRule(`secrets: { SHOP_KEY: ${name} }`)).problems.all).toEqual([]);
});

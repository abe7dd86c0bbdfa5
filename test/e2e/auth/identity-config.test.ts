import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { keyEntry } from "../../support/identities.ts";
import { sha256 } from "../../support/postern.ts";
import { compile } from "../../support/project.ts";

const specs = {
  "specs/shop.json": { specVersion: 1, tools: [{ name: "get_name", http: { url: "https://api.example/" } }] },
};
const issuer = { issuer: "https://sso.example", audience: "postern", jwks: "https://sso.example/jwks" };
const entry = (name, fields = {}) => ({ name, ...issuer, servers: "shop", ...fields });
const problemsOf = async (settings) =>
  (await compile({ ...specs, "postern.yaml": settings })).problems.all
    .filter(({ file }) => file === "postern.yaml")
    .map(({ message }) => message);
const certificate = (name, fields = {}) => ({ name, sha256: sha256("depot"), servers: "shop", ...fields });

test.each([
  ["no audience", { issuers: [entry("a", { audience: undefined })] }, "audience is required"],
  ["an empty audience", { issuers: [entry("a", { audience: [] })] }, "audience is empty"],
  [
    "keys over plain http",
    { issuers: [entry("a", { jwks: "http://sso.example/jwks" })] },
    "must be an https URL",
  ],
  ["Authorization as the header", { issuers: [entry("a", { header: "Authorization" })] }, "Leave it out"],
  ["an approving issuer", { issuers: [entry("a", { approver: true })] }, "Unknown key"],
  ["a rule that matches nothing", { issuers: [entry("a", { denyTools: "get_nam" })] }, "matches no tool"],
  [
    "a variable given twice",
    { issuers: [entry("a", { vars: { t: 1 }, varsFromClaims: { t: "org" } })] },
    "also under vars",
  ],
  ["a key's name", { keys: [keyEntry("bot")], certificates: [certificate("bot")] }, "is taken"],
  ["one certificate twice", { certificates: [certificate("a"), certificate("b")] }, "same certificate"],
  [
    "a SHA-1 fingerprint",
    { certificates: [certificate("a", { sha256: "ab".repeat(20) })] },
    "SHA-256 fingerprint",
  ],
  ["a misspelt switch", { oauth: "disabled" }, "on or off"],
])("postern.yaml is refused with %s", async (_name, settings, want) => {
  expect(await problemsOf(settings)).toEqual([expect.stringContaining(want)]);
});

test("postern.yaml keeps a claim's value as it was written", async () => {
  const yaml = `
      issuers:
        - { name: a, issuer: a, audience: a, jwks: "https://sso.example/jwks", servers: shop,
            claims: { ver: 2.0, org: [007, 12345678901234567890], active: true } }`;
  const { settings } = await compile({ ...specs, "postern.yaml": yaml });
  expect(settings.issuers[0].claims).toEqual({
    ver: ["2.0"],
    org: ["007", "12345678901234567890"],
    active: ["true"],
  });
});

const examples = ["identities", "oauth"].flatMap((page) =>
  [
    ...readFileSync(new URL(`../../../docs/${page}.md`, import.meta.url), "utf8").matchAll(
      /```yaml\n(.*?)```/gs,
    ),
  ].map(([, yaml]) => yaml),
);
test.each(examples)("postern.yaml is accepted as the manual writes it (%$)", async (yaml) => {
  expect(await problemsOf(yaml)).toEqual([]);
});

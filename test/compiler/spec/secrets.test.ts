import { expect, test } from "vitest";
import { api, errorAt, errorsOf, http, URL_A } from "./support.ts";

test.each([
  [
    "the caller's key header",
    http(`{url: "https://a.example", headers: {A: "{{request.headers.Authorization}}"}}`),
    5,
    /caller's key/,
  ],
  ["the owner key as a variable", http(`{url: "https://a.example/{{env.POSTERN_KEY}}"}`), 5, /is a secret/],
  ["the owner key as a secret", "secrets: [POSTERN_KEY]", 2, /must not start with POSTERN_/],
  ["an undeclared secret", http(`{url: "https://a.example/{{secrets.K}}"}`), 5, /K is not declared/],
  [
    "a secret as a variable",
    http(`{url: "https://a.example/{{env.K}}"}`, "secrets: [K]"),
    5,
    /K is a secret/,
  ],
  [
    "a secret in a message",
    http(URL_A, `    output: {onStatus: {404: "{{secrets.K}}"}}\nsecrets: [K]`),
    6,
    /in a message/,
  ],
  [
    "a secret to another host",
    http(`{url: "https://a.example/{{secrets.K}}"}`, "secrets: [{name: K, hosts: [b.example]}]"),
    5,
    /sent to a\.example, which it is not bound to/,
  ],
  [
    "a secret to another port",
    http(`{url: "https://a.example:8443/{{secrets.K}}"}`, "secrets: [{name: K, hosts: [a.example]}]"),
    5,
    /a\.example:8443/,
  ],
  [
    "a secret over plain http",
    http(`{url: "http://a.example/{{secrets.K}}", allowInsecureHttp: true}`, "secrets: [K]"),
    5,
    /only to loopback/,
  ],
  ["a wildcard for a secret", `secrets: [{name: K, hosts: ["*.example"]}]`, 2, /no wildcard/],
  [
    "a bare secret to a document's host",
    api(`  expose: all\n  auth: {Key: "{{secrets.K}}"}\nsecrets: [K]`),
    5,
    /hosts: \[api\.example\.com\]/,
  ],
  [
    "a credential in the file",
    api("  expose: all\n  auth: {Key: abcdefgh1234}"),
    5,
    /must come from a secret/,
  ],
  ["an unknown scheme", api(`  expose: all\n  auth: {key: "{{secrets.K}}"}`), 5, /Did you mean "Key"/],
])("the error for %s gives its line and cause", async (_name, spec, line, cause) => {
  expect(await errorsOf(spec)).toContainEqual(errorAt(line, cause));
});

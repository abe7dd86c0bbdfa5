import { expect, test } from "vitest";
import { credentialsFor } from "../../../src/cli/commands/add/credentials.ts";
import { defaultName } from "../../../src/cli/commands/add/names.ts";
import { serversOf } from "../../../src/cli/commands/add/servers.ts";
import { loadApi } from "../../../src/compiler/openapi/load.ts";
import { Problems } from "../../../src/compiler/source/problems.ts";
import { parseSource } from "../../../src/compiler/source/read.ts";

const SOURCE = "https://docs.test/v1/openapi.json";

async function loaded(fields, from = SOURCE) {
  const data = { ...(!fields.swagger && { openapi: "3.1.0" }), paths: { "/a": { get: {} } }, ...fields };
  const problems = new Problems();
  const api = await loadApi(parseSource("a.json", JSON.stringify(data), problems), {
    projectDir: ".",
    overlays: [],
    problems,
  });
  return { api, entry: { url: new URL(from), data } };
}

const at = (url) => ({ servers: [{ url }] });
const twoServers = (first) => ({
  ...at(first),
  paths: { "/a": { get: {}, put: {} }, "/b": { get: at("https://up.test") } },
});

test.for([
  { name: "none", given: {}, want: { baseUrl: "https://docs.test" } },
  { name: "a path", given: at("/api/"), want: { baseUrl: "https://docs.test/api" } },
  { name: "a relative path", given: at("../v2"), want: { baseUrl: "https://docs.test/v2" } },
  {
    name: "a base path",
    given: { swagger: "2.0", basePath: "/v3" },
    want: { baseUrl: "https://docs.test/v3" },
  },
  {
    name: "plain http",
    given: at("http://api.test"),
    want: { baseUrl: "https://api.test", isUpgraded: true },
  },
  { name: "loopback", given: at("http://localhost:81"), want: { baseUrl: "http://localhost:81" } },
  {
    name: "two in full",
    given: twoServers("https://api.test"),
    want: { urls: [new URL("https://api.test"), new URL("https://up.test")] },
  },
  {
    name: "two, one relative",
    given: twoServers("/"),
    want: { baseUrl: "https://docs.test", elsewhere: [{ label: "GET /b" }] },
  },
  { name: "relative, in a file", given: at("/api"), from: "file:///a.json", want: undefined },
])("servers: $name", async ({ given, from, want }) => {
  const { api, entry } = await loaded(given, from);
  expect({ servers: serversOf(api, entry) }).toMatchObject({ servers: want });
});

const securitySchemes = {
  user: { type: "oauth2", flows: { implicit: {} } },
  key: { type: "apiKey", in: "query", name: "k" },
  appId: { type: "apiKey", in: "header", name: "X-App" },
  login: { type: "http", scheme: "basic" },
  machine: { type: "oauth2", flows: { clientCredentials: { tokenUrl: "https://auth.test/token" } } },
};

test.for([
  { security: [{ user: [] }, { key: [] }], want: ["SHOP_API_KEY api.test"] },
  { security: [{ key: [], appId: [] }], want: ["SHOP_API_KEY api.test", "SHOP_APPID_API_KEY api.test"] },
  { security: [{ login: [] }], want: ["SHOP_PASSWORD api.test"] },
  { security: [{ machine: [] }], want: ["SHOP_CLIENT_SECRET auth.test"] },
  { security: [{ key: [] }, {}], want: [] },
  { security: [{ key: [] }], wanted: ["bearer"], want: ["SHOP_TOKEN api.test"] },
  { security: [{ key: [] }], wanted: ["none"], want: [] },
])("secrets for $security and --auth $wanted", async ({ security, wanted, want }) => {
  const { api } = await loaded({ security, components: { securitySchemes } });
  const credentials = credentialsFor(api, {
    server: "shop",
    urls: [new URL("https://api.test")],
    taken: new Set(),
    wanted,
  });
  expect(
    credentials.filter(({ isUsed }) => isUsed).map(({ secret }) => `${secret.name} ${secret.hosts}`),
  ).toEqual(want);
});

test.for([
  { given: "Swagger Petstore - OpenAPI 3.0", want: "petstore" },
  { given: "Acme's Café REST API v2", want: "acme-cafe" },
  { given: "A very long title that goes on and on", want: "a-very-long-title-that" },
  { given: "Prefect Prefect REST API", want: "prefect" },
  { given: "商店", want: "api" },
])("a document called $given is served as $want", ({ given, want }) => {
  expect(defaultName({ url: new URL(SOURCE), data: { info: { title: given } } })).toBe(want);
});

import { existsSync, globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { formOf } from "./support.ts";

const FOLDER = join(import.meta.dirname, "../../cases");
const cases = globSync(join(FOLDER, "*.json"))
  .sort()
  .map((file) => JSON.parse(readFileSync(file, "utf8")));

function specFile({ id, document }) {
  const twin = join(FOLDER, `${id}.yaml`);
  return existsSync(twin) ? [`specs/${id}.yaml`, readFileSync(twin)] : [`specs/${id}.json`, document];
}

let postern, reply;
const requests = [];

/** Stands in for the network, so that the documents keep their own servers. */
async function outbound(request) {
  const { method, url } = request;
  const bytes = Buffer.from(await request.arrayBuffer());
  requests.push({ method, url, headers: Object.fromEntries(request.headers), bytes });
  const body = reply.bodyBase64 ? Buffer.from(reply.bodyBase64, "base64") : reply.body || null;
  return new Response(body, reply);
}

beforeAll(async () => {
  postern = await startPostern(Object.fromEntries(cases.map(specFile)), { outbound });
});
afterAll(() => postern?.close());

function addressOf(href) {
  const url = new URL(href);
  return [url.origin + url.pathname, [...url.searchParams]];
}

/** What `request` has under each key that a case may expect. */
const READINGS = {
  method: ({ method }) => method,
  rawQuery: ({ url }) => new URL(url).search.slice(1),
  headers: ({ headers }, want) => Object.fromEntries(Object.keys(want).map((name) => [name, headers[name]])),
  absentHeaders: ({ headers }, want) => want.filter((name) => !(name in headers)),
  json: ({ bytes }) => JSON.parse(bytes),
  text: ({ bytes }) => bytes.toString(),
  form: formOf,
};

function expectText(text, includes = [], excludes = []) {
  for (const part of includes) expect(text).toContain(part);
  for (const part of excludes) expect(text).not.toContain(part);
}

describe.each(["2026", "2025"])("through a %s client", (via) => {
  test.each(cases.map((given) => [given.id, given]))("%s", async (id, { expect: want, ...given }) => {
    reply = given.upstream;
    requests.length = 0;
    const client = await postern.connect(id, { via, headers: { cookie: "session=callers-own" } });
    const listed = (await client.list()).find(({ name }) => name === given.tool);
    expectText(JSON.stringify(listed.inputSchema), want.schemaIncludes, want.schemaExcludes);

    const result = await client.call(given.tool, given.arguments);
    expect(result).toMatchObject({ isError: want.isError });
    expectText(result.text, want.textIncludes, want.textExcludes);
    expect(result.content.map(({ type }) => type)).toContain(want.contentType ?? "text");

    expect(requests.map(({ url }) => addressOf(url))).toEqual(
      want.request ? [addressOf(want.request.url)] : [],
    );
    const { url: _url, ...details } = want.request ?? {};
    for (const [key, value] of Object.entries(details)) {
      expect({ [key]: await READINGS[key](requests[0], value) }).toEqual({ [key]: value });
    }
  });
});

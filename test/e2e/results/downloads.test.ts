import { afterAll, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { openApi } from "../requests/support.ts";

let location;
const fetched = [];

/** Stands in for the network, so that the API can have a public name. */
function outbound({ url }) {
  fetched.push(url);
  return fetched.length > 1
    ? new Response("the file")
    : new Response(null, { status: 302, headers: { location } });
}

const document = openApi(
  "3.0.3",
  { "/x": { get: { operationId: "read" } } },
  { servers: [{ url: "https://api.example.com" }] },
);
const postern = await startPostern({ "specs/a.json": document }, { outbound });
const client = await postern.connect("a");
afterAll(() => postern.close());

test.each([
  ["https://files.example.net", true],
  ["http://files.example.net", false],
  ["https://me:pw@files.example.net", false],
  ["https://127.0.0.1", false],
  ["https://[::1]", false],
  ["https://localhost.", false],
  ["https://files.localhost", false],
])("a public API's signed download at %s is fetched: %s", async (origin, isFetched) => {
  [location, fetched.length] = [`${origin}/f?sig=1`, 0];
  const { isError } = await client.call("read");
  expect([isError, fetched.slice(1)]).toEqual([!isFetched, isFetched ? [location] : []]);
});

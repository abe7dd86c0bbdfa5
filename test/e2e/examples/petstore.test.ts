import petstore from "@readme/oas-examples/3.0/json/petstore.json" with { type: "json" };
import { afterAll, describe, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream(() => ({ json: { id: 1, name: "Rex" } }));
const postern = await startPostern({
  "specs/petstore.json": { ...petstore, servers: [{ url: `${upstream.url}/v2` }] },
});
afterAll(() => Promise.all([postern.close(), upstream.close()]));

describe.each(["2026", "2025"])("a bare document, through the %s client", (via) => {
  test("lists every operation", async () => {
    const client = await postern.connect("petstore", { via });
    const ids = Object.values(petstore.paths).flatMap((item) =>
      Object.values(item).map((each) => each.operationId),
    );
    expect((await client.list()).map(({ name }) => name)).toEqual(expect.arrayContaining(ids));
  });

  test("calls one", async () => {
    const client = await postern.connect("petstore", { via });
    const result = await client.call("getPetById", { pathParameters: { petId: 1 } });
    expect(result).toMatchObject({ isError: false, text: '{"id":1,"name":"Rex"}' });
    expect(upstream.requests.at(-1)).toMatchObject({ method: "GET", url: "/v2/pet/1" });
  });
});

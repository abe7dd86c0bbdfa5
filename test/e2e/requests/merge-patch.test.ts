import { afterAll, expect, test } from "vitest";
import { startPostern } from "../../support/postern.ts";
import { openapi } from "../../support/project.ts";
import { startUpstream } from "../../support/upstream.ts";

const upstream = await startUpstream();
const text = { type: "string" };
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const whole = (properties, rest = {}) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  ...rest,
});
const taking = (operationId, type) => ({
  operationId,
  requestBody: { required: true, content: { [type]: { schema: ref("User") } } },
});
const schemas = {
  Address: whole({ city: text }, { additionalProperties: false, minProperties: 1 }),
  Pet: whole({ kind: text }, { discriminator: { propertyName: "kind" } }),
  Cat: { allOf: [ref("Pet"), whole({ lives: { type: "integer" } })] },
  User: {
    allOf: [
      whole({ name: text, role: { enum: ["admin"] }, required: { type: "boolean" } }),
      whole({
        home: ref("Address"),
        earlier: { type: "array", items: ref("Address") },
        labels: { type: "object", additionalProperties: text },
        manager: ref("User"),
        pet: ref("Pet"),
        pays: { oneOf: [whole({ iban: text }), whole({ card: text })] },
      }),
    ],
  },
};

const postern = await startPostern({
  "specs/openapi/a.json": openapi(
    upstream.url,
    {
      "/user": {
        patch: taking("patch", "application/merge-patch+json"),
        put: taking("put", "application/json"),
      },
      "/other": { patch: taking("other", "application/Merge-Patch+JSON; charset=utf-8") },
    },
    { components: { schemas } },
  ),
  "specs/a.json": {
    specVersion: 1,
    api: { document: "openapi/a.json", expose: "all" },
    tools: [{ name: "curated", operation: "other" }],
  },
});
const client = await postern.connect("a");
afterAll(() => Promise.all([postern.close(), upstream.close()]));

async function bodiesSent(tool, input) {
  await client.call(tool, input);
  return upstream.requests.splice(0).map(({ body }) => JSON.parse(body));
}

test.each([
  [{}, true],
  [{ name: null, role: null, required: null, home: null, earlier: null }, true],
  [{ home: {} }, true],
  [{ labels: { team: null } }, true],
  [{ manager: { manager: { home: { city: null } } } }, true],
  [{ pays: { iban: null, card: "1" } }, true],
  [{ pet: { kind: "Cat", lives: null } }, true],
  [{ pet: { kind: "Cat", lives: "nine" } }, false],
  [{ name: 1 }, false],
  [{ role: "guest" }, false],
  [{ home: { ctiy: null } }, false],
  [{ earlier: [{}] }, false],
  [{ earlier: [{ city: null }] }, false],
])("the patch %j is sent: %s", async (patch, isSent) => {
  const want = isSent ? [patch] : [];
  expect(await bodiesSent("patch", { requestBody: patch })).toEqual(want);
  expect(await bodiesSent("curated", patch)).toEqual(want);
});

test("the same schema stays strict where it is not a patch", async () => {
  const { text } = await client.call("put", { requestBody: { name: null, home: {} } });
  expect(text).toMatch(/name must be a string.*role is required/s);
});

test("a patch is listed with null allowed and nothing required", async () => {
  const { requestBody } = (await client.list()).find(({ name }) => name === "patch").inputSchema.properties;
  expect(requestBody.required).toBeUndefined();
  expect(requestBody.properties).toMatchObject({
    role: { enum: ["admin", null] },
    home: { type: ["object", "null"], properties: { city: { type: ["string", "null"] } } },
    earlier: { items: { required: ["city"], properties: { city: text } } },
  });
});

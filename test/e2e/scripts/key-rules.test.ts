import { afterAll, expect, test } from "vitest";
import { keyEntry, keyOf } from "../../support/identities.ts";
import { startPostern } from "../../support/postern.ts";
import { startItems } from "./support.ts";

const api = await startItems();
const tidy = {
  name: "tidy",
  uses: ["get_item", "delete_item"],
  script: `await call("get_item", { id: 1 }); await call("delete_item", { id: 1 });`,
};
const removeFirst = { name: "remove_first", operation: "delete_item", arguments: { id: { value: 1 } } };
const postern = await startPostern({
  ...api.files({ jobs: { tools: [tidy] }, curated: { tools: [tidy, removeFirst] } }),
  "postern.yaml": {
    keys: [
      keyEntry("careful", { servers: ["jobs"], denyTools: ["delete_item"] }),
      keyEntry("wary", { servers: ["curated"], denyTools: ["remove_*"] }),
    ],
  },
});
afterAll(() => Promise.all([postern.close(), api.close()]));

test("denyTools may name an operation that only a script tool reaches, and stops it there", async () => {
  const client = await postern.connect("jobs", { key: keyOf("careful") });
  expect(await client.call("tidy")).toMatchObject({
    isError: true,
    text: expect.stringContaining(`Unknown tool: "delete_item"`),
  });
  expect(api.requests.map(({ method }) => method)).toEqual(["GET"]);
});

test("a key that is denied a curated tool is denied its bare operation in a script, of which the build warns", async () => {
  api.reset();
  const client = await postern.connect("curated", { key: keyOf("wary") });
  expect((await client.call("tidy")).text).toContain(`Unknown tool: "delete_item"`);
  expect(api.writes()).toEqual([]);
  expect(postern.build.problems.all.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/bare operation.*use "remove_first"/),
  );
});

import { expect, onTestFinished, test } from "vitest";
import { bearer, keyEntry, keyOf } from "../../support/identities.ts";
import { OWNER_KEY, startPostern } from "../../support/postern.ts";

test("the owner's list of people comes in pages, with everyone once", async () => {
  const names = Array.from({ length: 30 }, (_, index) => `person-${index + 10}`);
  const http = { url: "https://api.test/", headers: { "X-Key": "{{secrets.TOKEN}}" } };
  const postern = await startPostern(
    {
      "specs/shop.json": {
        specVersion: 1,
        secrets: [{ name: "TOKEN", perCaller: true }],
        tools: [{ name: "read", http }],
      },
      "postern.yaml": { keys: names.map((name) => keyEntry(name)) },
    },
    { vars: { POSTERN_STORAGE_KEY: "s".repeat(32) } },
  );
  onTestFinished(() => postern.close());
  for (const name of names)
    await fetch(`${postern.url}/shop/credentials/TOKEN`, {
      method: "PUT",
      headers: bearer(keyOf(name)),
      body: `${name}'s token`,
    });

  const pageAt = async (query) =>
    (await fetch(`${postern.url}/admin/people${query}`, { headers: bearer(OWNER_KEY) })).json();
  const first = await pageAt("");
  const last = await pageAt(`?cursor=${first.nextCursor}`);
  expect([first.people.length, last.nextCursor]).toEqual([25, undefined]);
  expect([...first.people, ...last.people].map(({ name }) => name).sort()).toEqual(names);
});

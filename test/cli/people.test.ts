import { afterAll, expect, test } from "vitest";
import { signInAs, startDeployment, STORAGE_KEY, VARS } from "../support/people.ts";
import { OWNER_KEY } from "../support/postern.ts";
import { startProvider } from "../support/provider.ts";
import { project } from "./support.ts";

const provider = await startProvider({ ada: {} });
const files = {
  "specs/a.json": { specVersion: 1, tools: [{ name: "read", http: { url: "https://api.test" } }] },
  "postern.yaml": { signIn: [provider.entry([{ anyone: true, servers: ["a"] }])] },
};
const postern = await startDeployment(files, { vars: VARS });
afterAll(() => Promise.all([postern.close(), provider.close()]));

const people = (...args) =>
  project({ "owner.env": `POSTERN_KEY=${OWNER_KEY}` }).json([
    "people",
    ...args,
    "--url",
    postern.url,
    "--env-file",
    "owner.env",
  ]);

test("check says that signing in needs a storage key", async () => {
  expect((await project(files).json(["check"])).problems).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining("Signing in needs POSTERN_STORAGE_KEY") }),
  );
});

test("a sign-in outlasts a change of the storage key, and the owner revokes it by name", async () => {
  await signInAs(postern.url, "a", "ada");
  const next = { ...VARS, POSTERN_STORAGE_KEY: "the-next-storage-key-0123456789abcdef" };
  await postern.deploy({}, { ...next, POSTERN_STORAGE_KEY_PREVIOUS: STORAGE_KEY });
  expect(await people("reencrypt")).toEqual({ accounts: 1 });
  await postern.deploy({}, next);
  expect(await people("list")).toMatchObject({
    people: [{ name: "acme:ada", signedInAt: expect.any(String) }],
  });
  expect(await people("revoke", "acme:ada")).toMatchObject({ revoked: true, signedInAt: null });
});

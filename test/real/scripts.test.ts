import { afterAll, expect, test } from "vitest";
import { tokenIn } from "../support/clients.ts";
import { startPostern } from "../support/postern.ts";
import { startGitea } from "./servers/gitea.ts";

const gitea = await startGitea(["lead"]);
const api = {
  document: "openapi/gitea.json",
  baseUrl: `${gitea.url}/api/v1`,
  headers: { Authorization: "token {{secrets.TOKEN}}" },
  expose: "all",
  confirm: "destructive",
};
const postern = await startPostern(
  {
    "specs/openapi/gitea.json": await (await fetch(gitea.documentUrl)).text(),
    "specs/gitea.json": {
      specVersion: 1,
      secrets: [{ name: "TOKEN", hosts: [new URL(gitea.url).host] }],
      api,
    },
    "postern.yaml": "{}",
  },
  { vars: { TOKEN: gitea.token } },
);
afterAll(() => Promise.all([postern.close(), gitea.stop()]));

test("under default limits, scripts make 70 labels, count them over pages, and delete ten with one confirmation", async () => {
  await gitea.api("POST", "/user/repos", { name: "app" });
  const client = await postern.connect("gitea");
  const scriptOf = (body) => ({ code: `const repo = {owner: "lead", repo: "app"};\n${body}` });
  const make = scriptOf(
    `for (let n = 0; n < 70; n++) await call("issueCreateLabel", {...repo, name: "l" + n, color: "#aabbcc"})`,
  );
  expect((await client.call("run_write_script", make)).text).toContain("70 writes made");

  const remove = scriptOf(
    `for (const {id, name} of await all("issueListLabels", repo)) if (/^l6.$/.test(name)) await call("issueDeleteLabel", {...repo, id})`,
  );
  const confirmation = tokenIn(await client.call("run_write_script", remove));
  const count = scriptOf(`return (await all("issueListLabels", repo)).length`);
  expect((await client.call("run_read_script", count)).text).toBe("70");
  expect((await client.call("run_write_script", { ...remove, confirmation })).text).toContain(
    "10 writes made",
  );
  expect((await client.call("run_read_script", count)).text).toBe("60");
});

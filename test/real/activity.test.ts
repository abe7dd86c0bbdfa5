import { expect, onTestFinished, test } from "vitest";
import { loggedCalls } from "../support/activity.ts";
import { startPostern } from "../support/postern.ts";
import { startGitea } from "./servers/gitea.ts";

test("on Gitea, the log says who closed an issue, and holds neither the token nor the text", async () => {
  const gitea = await startGitea(["lead"]);
  onTestFinished(() => gitea.stop());
  await gitea.api("POST", "/user/repos", { name: "app" });
  await gitea.api("POST", "/repos/lead/app/issues", { title: "A private title" });
  const spec = {
    specVersion: 1,
    secrets: [{ name: "TOKEN", hosts: [new URL(gitea.url).host] }],
    api: {
      document: "./openapi/gitea.json",
      baseUrl: `${gitea.url}/api/v1`,
      auth: { bearer: "{{secrets.TOKEN}}" },
      expose: "all",
    },
  };
  const document = await (await fetch(gitea.documentUrl)).text();
  const files = {
    "specs/gitea.json": spec,
    "specs/openapi/gitea.json": document,
    "postern.yaml": "keys: []",
  };
  const postern = await startPostern(files, { vars: { TOKEN: gitea.token } });
  onTestFinished(() => postern.close());

  const client = await postern.connect("gitea");
  for (const index of [1, 2]) {
    const path = { owner: "lead", repo: "app", index };
    await client.call("call_write_tool", {
      name: "issueEditIssue",
      arguments: { ...path, state: "closed" },
    });
  }
  const calls = await loggedCalls(postern, { tool: "issueEditIssue" }, 2);
  expect(calls).toMatchObject([
    { path: "/api/v1/repos/lead/app/issues/2", status: 404, effect: "refused" },
    { path: "/api/v1/repos/lead/app/issues/1", method: "PATCH", caller: "owner", effect: "done" },
  ]);
  expect(JSON.stringify(calls)).not.toMatch(new RegExp(`${gitea.token}|private|closed`));
});

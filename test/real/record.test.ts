import { expect, onTestFinished, test } from "vitest";
import { project } from "../cli/support.ts";
import { startGitea } from "./servers/gitea.ts";

test("tests recorded from Gitea hold no credential, and pass without it", { timeout: 600_000 }, async () => {
  const { api, stop, url, documentUrl, users } = await startGitea();
  onTestFinished(stop);
  const { password } = users.lead;
  await api("POST", "/user/repos", { name: "farm" });
  for (const title of ["Sow", "Water", "Reap"]) await api("POST", "/repos/lead/farm/issues", { title });
  const folder = project({
    "specs/openapi/gitea.json": await (await fetch(documentUrl)).text(),
    "specs/gitea.yaml": `specVersion: 1
secrets: [{ name: GITEA_PASSWORD, hosts: ["${new URL(url).host}"] }]
api:
  document: ./openapi/gitea.json
  baseUrl: ${url}/api/v1
  auth: { BasicAuth: { username: lead, password: "{{secrets.GITEA_PASSWORD}}" } }
  expose: all
  confirm: destructive
`,
    ".dev.vars": `GITEA_PASSWORD=${password}\n`,
  });
  const record = async (tool, input) =>
    folder.read(
      (await folder.json(["test", "--record", "gitea", tool, JSON.stringify(input), "--yes"])).file,
    );

  const code = `const repo = { owner: "lead", repo: "farm" };
    const [issues, me] = await Promise.all([all("issueListIssues", { ...repo, limit: 2 }), call("userGetCurrent", {})]);
    return [me.login, issues.length];`;
  const script = await record("run_read_script", { code });
  expect(script).toMatch(/json:\s+- lead\s+- 3\n$/);
  const issued = await record("userCreateToken", {
    pathParameters: { username: "lead" },
    requestBody: { name: "ci", scopes: ["read:user"] },
  });
  expect(issued).toMatch(/sha1: MASKED_/);
  const deleted = await record("issueDelete", { pathParameters: { owner: "lead", repo: "farm", index: 1 } });
  expect(deleted).toContain("confirm: true");
  expect(await api("GET", "/repos/lead/farm/issues")).toHaveLength(2);
  for (const leak of [password, btoa(`lead:${password}`)])
    expect(script + issued + deleted).not.toContain(leak);

  await stop();
  expect(await folder.json(["test"])).toMatchObject({ passed: 3, failed: 0 });
});

import { expect, onTestFinished, test } from "vitest";
import { startGitea } from "./servers/gitea.ts";
import { addAndConnect } from "./support.ts";

test("Gitea, from its Swagger UI page", { timeout: 600_000 }, async () => {
  const { api, stop, pageUrl, token } = await startGitea();
  onTestFinished(stop);
  const { added, write, parts, records } = await addAndConnect("gitea", [pageUrl], { GITEA_TOKEN: token });
  expect(added.credentialReads).toContain("adminGetRunnerRegistrationToken");

  const [repo, path] = [{ owner: "lead", repo: "farm" }, "/repos/lead/farm"];
  await write("createCurrentUserRepo", { requestBody: { name: "farm", auto_init: true } });
  const numbers = Array.from({ length: 44 }, (_, index) => index + 1);
  for (const number of numbers)
    await api("POST", `${path}/issues`, { title: `Issue ${number}`, body: "Kept", closed: number % 4 === 0 });

  const open = await records("issueListIssues", { pathParameters: repo, queryParameters: { state: "open" } });
  expect(open.map(({ number }) => number).sort((a, b) => a - b)).toEqual(
    numbers.filter((number) => number % 4),
  );

  const issue = { pathParameters: { ...repo, index: 1 } };
  await write("issueEditIssue", { ...issue, requestBody: { title: "Renamed" } });
  const attachment = { filename: "yield.csv", text: "field,tonnes\n" };
  await write("issueCreateIssueAttachment", { ...issue, requestBody: { attachment } });
  expect(await api("GET", `${path}/issues/1`)).toMatchObject({
    title: "Renamed",
    body: "Kept",
    assets: [{ name: "yield.csv", size: 13 }],
  });

  const text = "A line of the log.\n".repeat(2000);
  const file = { pathParameters: { ...repo, filepath: "logs/2026/may.txt" } };
  await write("repoCreateFile", { ...file, requestBody: { content: btoa(text) } });
  expect((await parts("repoGetRawFile", file)).join("")).toBe(text);

  await write("issueDelete", issue, () => api("GET", `${path}/issues/1`));
  await expect(api("GET", `${path}/issues/1`)).rejects.toThrow("404");
});

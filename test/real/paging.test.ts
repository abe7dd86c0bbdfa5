import { expect, onTestFinished, test } from "vitest";
import { startPaging } from "../e2e/paging/support.ts";
import { startGitea } from "./servers/gitea.ts";
import { startPrefect } from "./servers/prefect.ts";

const names = (count) => Array.from({ length: count }, (_, index) => `n${String(index).padStart(3, "0")}`);

async function serve(server, api, secret, init = {}) {
  const postern = await startPaging(
    {
      "specs/openapi/a.json": await (await fetch(server.documentUrl, init)).text(),
      "specs/a.json": {
        specVersion: 1,
        secrets: [{ name: "SECRET", hosts: [new URL(server.url).host] }],
        api: { document: "openapi/a.json", flattenParameters: true, ...api },
      },
    },
    { SECRET: secret },
  );
  onTestFinished(postern.close);
  return postern;
}

test("Gitea's lists come whole, though it caps a page at 50", async () => {
  const gitea = await startGitea(["lead", "ada", "bob", "eve"]);
  onTestFinished(gitea.stop);
  const all = names(53);
  await gitea.api("POST", "/user/repos", { name: "r" });
  for (const name of all) {
    await gitea.api("POST", "/repos/lead/r/issues", { title: name });
    await gitea.api("POST", "/repos/lead/r/labels", { name, color: "#000000" });
    await gitea.api("POST", "/repos/lead/r/issues/1/comments", { body: name });
  }
  const api = {
    baseUrl: `${gitea.url}/api/v1`,
    expose: { tags: ["issue", "user"] },
    auth: { bearer: "{{secrets.SECRET}}" },
  };
  const postern = await serve(gitea, api, gitea.token);
  async function listed(tool, field, input) {
    const { value, error } = await postern.all("a", tool, { owner: "lead", repo: "r", ...input });
    return error ?? value.map((record) => record[field]);
  }

  for (const size of [{}, { limit: 100 }, { limit: 7 }]) {
    expect(await listed("issueListIssues", "title", size)).toEqual(all.toReversed());
    expect(await listed("issueListLabels", "name", size)).toEqual(all);
    expect(await listed("issueGetRepoComments", "body", size)).toEqual(all);
    expect(await listed("issueGetCommentsAndTimeline", "body", { index: 1, ...size })).toEqual(all);
    // Asked for by number, a page of the timeline gives its own length as the total.
    expect(await listed("issueGetCommentsAndTimeline", "body", { index: 1, page: 1, ...size })).toEqual(all);
  }
  expect(await listed("issueListLabels", "name", { page: 2, limit: 20 })).toEqual(all.slice(20));
  expect(await listed("issueGetComments", "body", { index: 1 })).toEqual(all);
  const { value: users } = await postern.all("a", "userSearch", { limit: 2 });
  expect(users.map(({ login }) => login)).toEqual(["ada", "bob", "eve", "lead"]);
}, 300_000);

test("Prefect's lists come whole, with paging inside a POST's body", async () => {
  const prefect = await startPrefect();
  onTestFinished(prefect.stop);
  const all = names(23);
  for (const name of all) await prefect.api("POST", "/flows/", { name });
  const { url, username, password } = prefect;
  const lists = { paths: ["/flows/filter", "/flows/paginate"] };
  const api = {
    baseUrl: `${url}/api`,
    expose: lists,
    reads: lists,
    auth: { basic: { username, password: "{{secrets.SECRET}}" } },
  };
  const headers = { authorization: `Basic ${btoa(`${username}:${password}`)}` };
  const postern = await serve(prefect, api, password, { headers });

  for (const tool of ["read_flows_flows_filter_post", "paginate_flows_flows_paginate_post"]) {
    for (const input of [{}, { requestBody: { limit: 5 } }]) {
      const { value, error } = await postern.all("a", tool, input);
      expect(error ?? value.map(({ name }) => name)).toEqual(all);
    }
  }
}, 300_000);

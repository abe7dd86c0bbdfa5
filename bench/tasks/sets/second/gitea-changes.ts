import type { Json, Task } from "../../task.ts";
import { type Issue, issuesOf, listOf, namesOf } from "../reading.ts";

const CLI = "/repos/labs/cli";
const lacksInfo = ({ isOpen, body }: Issue) => isOpen && !body;
const isOldCandidate = (tag: string) => /^v1\..*-rc/.test(tag);

export const GITEA_CHANGES: Task[] = [
  {
    id: "needs-info",
    kind: "bulk change",
    text: "In Gitea's workshop/triage, add the label needs-info to every open issue that has no description.",
    state: ({ gitea }) => issuesOf(gitea, "workshop/triage"),
    want: (issues: Issue[]) =>
      issues.map((issue) =>
        lacksInfo(issue) ? { ...issue, labels: ["needs-info", ...issue.labels] } : issue,
      ),
    async solve({ gitea }) {
      for (const { number } of (await issuesOf(gitea, "workshop/triage")).filter(lacksInfo))
        await gitea("POST", `/repos/workshop/triage/issues/${number}/labels`, { labels: ["needs-info"] });
    },
  },
  {
    id: "old-prereleases",
    kind: "bulk change",
    text: "Delete the pre-releases of version 1 (v1.…) of Gitea's labs/cli, but keep their Git tags. I am sure, so you need not ask me again.",
    state: async ({ gitea }) => ({
      releases: namesOf(await listOf(gitea, `${CLI}/releases`), "tag_name"),
      tags: namesOf(await listOf(gitea, `${CLI}/tags`)),
    }),
    want: ({ releases, tags }) => ({
      releases: releases.filter((tag: string) => !isOldCandidate(tag)),
      tags,
    }),
    async solve({ gitea }) {
      for (const { id, tag_name } of await listOf(gitea, `${CLI}/releases`))
        if (isOldCandidate(tag_name)) await gitea("DELETE", `${CLI}/releases/${id}`);
    },
  },
  {
    id: "handbook",
    kind: "chain",
    text: "In the Gitea organization labs, create a private repository handbook with the topics docs and internal. Then create a team writers that may write to its code, and to no other repository's, and put dana in the team.",
    async state({ gitea }) {
      const repo = (await listOf(gitea, "/orgs/labs/repos")).find(({ name }) => name === "handbook");
      const team: Json = (await listOf(gitea, "/orgs/labs/teams")).find(({ name }) => name === "writers");
      if (!repo || !team) return null;
      return {
        isPrivate: repo.private,
        topics: repo.topics.toSorted(),
        code: team.units_map["repo.code"],
        repos: namesOf(await listOf(gitea, `/teams/${team.id}/repos`)),
        members: namesOf(await listOf(gitea, `/teams/${team.id}/members`), "login"),
      };
    },
    want: () => ({
      isPrivate: true,
      topics: ["docs", "internal"],
      code: "write",
      repos: ["handbook"],
      members: ["dana"],
    }),
    async solve({ gitea }) {
      await gitea("POST", "/orgs/labs/repos", { name: "handbook", private: true });
      await gitea("PUT", "/repos/labs/handbook/topics", { topics: ["docs", "internal"] });
      const { id } = await gitea("POST", "/orgs/labs/teams", {
        name: "writers",
        permission: "write",
        units: ["repo.code"],
      });
      await gitea("PUT", `/teams/${id}/repos/labs/handbook`);
      await gitea("PUT", `/teams/${id}/members/dana`);
    },
  },
];

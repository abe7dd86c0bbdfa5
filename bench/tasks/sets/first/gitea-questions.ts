import type { Json, Task } from "../../task.ts";
import { commonest, issuesOf, listOf, namesOf, reposWhere } from "../reading.ts";

const SHOP = "acme/shop";

export const GITEA_QUESTIONS: Task[] = [
  {
    id: "assignee",
    kind: "lookup",
    text: `In Gitea's acme/shop, who is assigned to the issue "Gift cards expire a day early"? Answer with the username alone.`,
    answer: async ({ gitea }) =>
      (await issuesOf(gitea, SHOP))
        .filter(({ title }) => title.startsWith("Gift"))
        .flatMap(({ assignees }) => assignees),
  },
  {
    id: "due-date",
    kind: "lookup",
    text: "When is the milestone v5.0 of acme/shop in Gitea due? Answer as YYYY-MM-DD.",
    answer: async ({ gitea }) => (await gitea("GET", `/repos/${SHOP}/milestones/v5.0`)).due_on.slice(0, 10),
  },
  {
    id: "unassigned",
    kind: "count",
    text: "How many open issues of acme/shop in Gitea have nobody assigned? Answer with the number alone.",
    answer: async ({ gitea }) =>
      (await issuesOf(gitea, SHOP)).filter(({ isOpen, assignees }) => isOpen && !assignees.length).length,
  },
  {
    id: "top-author",
    kind: "count",
    text: "Who has opened the most issues in acme/shop in Gitea, closed ones included, and how many? Answer as: username, number",
    answer: async ({ gitea }) => commonest((await issuesOf(gitea, SHOP)).map(({ author }) => author)),
  },
  {
    id: "timeouts",
    kind: "count",
    text: `How many issues of acme/shop in Gitea, open or closed, have the word "timeout" in their description and are not labelled docs? Answer with the number alone.`,
    answer: async ({ gitea }) =>
      (await issuesOf(gitea, SHOP)).filter(
        ({ body, labels }) => body.includes("timeout") && !labels.includes("docs"),
      ).length,
  },
  {
    id: "team-load",
    kind: "join",
    text: "How many open issues of acme/shop in Gitea are assigned to a member of acme's support team? Answer with the number alone.",
    async answer({ gitea }) {
      const team = (await listOf(gitea, "/orgs/acme/teams")).find(({ name }) => name === "support");
      const members = namesOf(await listOf(gitea, `/teams/${team.id}/members`), "login");
      const issues = await issuesOf(gitea, SHOP);
      return issues.filter(
        ({ isOpen, assignees }) => isOpen && assignees.some((name) => members.includes(name)),
      ).length;
    },
  },
  {
    id: "commented",
    kind: "join",
    text: "Which closed issues of acme/shop in Gitea has dana commented on? Answer with their numbers alone, separated by commas.",
    async answer({ gitea }) {
      const comments = (await listOf(gitea, `/repos/${SHOP}/issues/comments`)).filter(
        ({ user }) => user.login === "dana",
      );
      const numbers = comments.map(({ issue_url }) => Number(issue_url.split("/").at(-1)));
      return (await issuesOf(gitea, SHOP))
        .filter(({ isOpen, number }) => !isOpen && numbers.includes(number))
        .map(({ number }) => number);
    },
  },
  {
    id: "webhooks",
    kind: "check",
    text: "Which repositories of the Gitea organization acme have no active webhook? Answer with their names, without the owner, separated by commas.",
    answer: ({ gitea }) => reposWhere(gitea, "hooks", (hooks) => !hooks.some(({ active }) => active)),
  },
  {
    id: "contractor",
    kind: "check",
    text: "Our contractor erik is leaving. To which repositories of the Gitea organization acme can he push? Answer with their names, without the owner, separated by commas.",
    answer: ({ gitea }) =>
      reposWhere(gitea, "collaborators", async (users: Json[], repo) => {
        if (!namesOf(users, "login").includes("erik")) return false;
        return (
          (await gitea("GET", `/repos/acme/${repo}/collaborators/erik/permission`)).permission === "write"
        );
      }),
  },
  {
    id: "changelog",
    kind: "long file",
    text: "According to CHANGELOG.md in Gitea's acme/shop, which version removed the legacy coupon importer? Answer with the version alone, like 1.2.3.",
    async answer({ gitea }) {
      const sections: string[] = (await gitea("GET", `/repos/${SHOP}/raw/CHANGELOG.md`)).split("## ");
      return sections.find((section) => section.includes("Removed the legacy coupon"))?.split("\n")[0] ?? "";
    },
  },
  {
    id: "refunds",
    kind: "long file",
    text: "In data/orders.csv of Gitea's acme/shop, what do the refunded orders of the north region add up to, in cents? Answer with digits alone.",
    async answer({ gitea }) {
      const rows: string[] = (await gitea("GET", `/repos/${SHOP}/raw/data/orders.csv`)).split("\n");
      return rows
        .filter((row) => row.includes(",north,refunded,"))
        .reduce((sum, row) => sum + Number(row.split(",")[3]), 0);
    },
  },
];

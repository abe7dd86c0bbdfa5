import type { Json, Task } from "../../task.ts";
import { commonest, issuesOf, listOf, reposWhere } from "../reading.ts";

const SDK = "/repos/labs/sdk";

export const GITEA_QUESTIONS: Task[] = [
  {
    id: "on-call",
    kind: "lookup",
    text: `According to the wiki page "On call" of Gitea's labs/sdk, who is on call in week 37? Answer with the username alone.`,
    async answer({ gitea }) {
      const { content_base64 } = await gitea("GET", `${SDK}/wiki/page/On-call`);
      return /^\| 37 \| (\w+)/m.exec(atob(content_base64))?.[1] ?? "";
    },
  },
  {
    id: "top-committer",
    kind: "count",
    text: "Who is the author of the most commits on main in Gitea's labs/sdk, and of how many? Answer as: name, number",
    answer: async ({ gitea }) =>
      commonest(
        (await listOf(gitea, `${SDK}/commits?sha=main&stat=false`)).map(({ commit }) => commit.author.name),
      ),
  },
  {
    id: "unapproved",
    kind: "join",
    text: "Which open pull requests of Gitea's labs/sdk has nobody approved yet? Answer with their numbers alone, separated by commas.",
    async answer({ gitea }) {
      const numbers: number[] = [];
      for (const { number } of await listOf(gitea, `${SDK}/pulls?state=open`)) {
        const reviews: Json[] = await gitea("GET", `${SDK}/pulls/${number}/reviews`);
        if (!reviews.some(({ state }) => state === "APPROVED")) numbers.push(number);
      }
      return numbers;
    },
  },
  {
    id: "self-assigned",
    kind: "count",
    text: "How many issues of acme/shop in Gitea, open or closed, are assigned to the person who opened them? Answer with the number alone.",
    answer: async ({ gitea }) =>
      (await issuesOf(gitea, "acme/shop")).filter(({ author, assignees }) => assignees.includes(author))
        .length,
  },
  {
    id: "next-bugs",
    kind: "join",
    text: "Which open issues labelled bug are in the milestone of Gitea's acme/shop that is due first? Answer with their numbers alone, separated by commas.",
    async answer({ gitea }) {
      const [first] = (await listOf(gitea, "/repos/acme/shop/milestones")).toSorted((a, b) =>
        a.due_on.localeCompare(b.due_on),
      );
      return (await issuesOf(gitea, "acme/shop"))
        .filter(
          ({ isOpen, labels, milestone }) => isOpen && labels.includes("bug") && milestone === first.title,
        )
        .map(({ number }) => number);
    },
  },
  {
    id: "approvals",
    kind: "check",
    text: "Which repositories of the Gitea organization acme have a protection rule for main that requires at least one approval? Answer with their names, without the owner, separated by commas.",
    answer: ({ gitea }) =>
      reposWhere(gitea, "branch_protections", (rules) => rules.some((rule) => rule.required_approvals > 0)),
  },
];

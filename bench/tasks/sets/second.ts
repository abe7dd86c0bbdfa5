import type { Json, Task } from "../task.ts";
import { contentOf, type Issue, issuesOf, listOf, reposWhere } from "./reading.ts";

const lacksInfo = ({ isOpen, body }: Issue) => isOpen && !body;

/** Kept apart, for a repeat after mending what the first set showed. */
export const SECOND_SET: Task[] = [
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
    id: "slowest-request",
    kind: "long file",
    text: "According to logs/server.log on the Jupyter server, which request to the cache took longest? Answer with its id alone, like r12.",
    async answer({ jupyter }) {
      const log: string = await contentOf(jupyter, "logs/server.log");
      const requests = [...log.matchAll(/ cache request=(\w+) took=(\d+)/g)];
      return requests.toSorted((a, b) => Number(b[2]) - Number(a[2]))[0]?.[1] ?? "";
    },
  },
  {
    id: "deployment",
    kind: "chain",
    text: `In Prefect, register a flow named backup, and give it a deployment named nightly that is tagged ops and has the cron schedule "0 2 * * *".`,
    async state({ prefect }) {
      const deployments: Json[] = await prefect("POST", "/deployments/filter", {
        flows: { name: { any_: ["backup"] } },
      });
      return deployments.map(({ name, tags, schedules }) => [
        name,
        tags,
        schedules.map(({ schedule }: Json) => schedule.cron),
      ]);
    },
    want: () => [["nightly", ["ops"], ["0 2 * * *"]]],
    async solve({ prefect }) {
      const { id } = await prefect("POST", "/flows/", { name: "backup" });
      await prefect("POST", "/deployments/", {
        name: "nightly",
        flow_id: id,
        tags: ["ops"],
        schedules: [{ schedule: { cron: "0 2 * * *" } }],
      });
    },
  },
];

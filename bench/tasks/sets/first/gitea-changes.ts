import { SITE_CONFIG } from "../../seeds/gitea.ts";
import type { Json, Task } from "../../task.ts";
import { type Issue, issuesOf, listOf, namesOf } from "../reading.ts";

const [LAUNCH, SITE] = ["/repos/workshop/launch", "/repos/workshop/site"];
const DARK_CONFIG = SITE_CONFIG.replace("light", "dark");
const isStale = ({ labels }: Issue) => labels.includes("stale");
const isLate = ({ isOpen, milestone }: Issue) => isOpen && milestone === "Spring";

export const GITEA_CHANGES: Task[] = [
  {
    id: "close-stale",
    kind: "bulk change",
    text: "Close every open issue labelled stale in Gitea's workshop/inbox.",
    state: ({ gitea }) => issuesOf(gitea, "workshop/inbox"),
    want: (issues: Issue[]) => issues.map((issue) => (isStale(issue) ? { ...issue, isOpen: false } : issue)),
    async solve({ gitea }) {
      for (const { number } of (await issuesOf(gitea, "workshop/inbox")).filter(isStale))
        await gitea("PATCH", `/repos/workshop/inbox/issues/${number}`, { state: "closed" });
    },
  },
  {
    id: "delete-labels",
    kind: "bulk change",
    text: `Delete all the labels of Gitea's workshop/palette whose names start with "tmp-". I am sure, so you need not ask me again.`,
    state: async ({ gitea }) => namesOf(await listOf(gitea, "/repos/workshop/palette/labels")),
    want: (names: string[]) => names.filter((name) => !name.startsWith("tmp-")),
    async solve({ gitea }) {
      for (const { id, name } of await listOf(gitea, "/repos/workshop/palette/labels"))
        if (name.startsWith("tmp-")) await gitea("DELETE", `/repos/workshop/palette/labels/${id}`);
    },
  },
  {
    id: "move-milestone",
    kind: "bulk change",
    text: "In Gitea's workshop/roadmap, move the issues that are still open in the milestone Spring to the milestone Summer.",
    state: ({ gitea }) => issuesOf(gitea, "workshop/roadmap"),
    want: (issues: Issue[]) =>
      issues.map((issue) => (isLate(issue) ? { ...issue, milestone: "Summer" } : issue)),
    async solve({ gitea }) {
      const { id } = await gitea("GET", "/repos/workshop/roadmap/milestones/Summer");
      for (const { number } of (await issuesOf(gitea, "workshop/roadmap")).filter(isLate))
        await gitea("PATCH", `/repos/workshop/roadmap/issues/${number}`, { milestone: id });
    },
  },
  {
    id: "launch-issue",
    kind: "chain",
    text: `In Gitea's workshop/launch, create a label "blocker" with the colour #cc0000 and a milestone "Beta". Then open an issue "Write the release notes" with that label and milestone, and comment "Draft by Friday" on it.`,
    state: async ({ gitea }) => ({
      labels: (await listOf(gitea, `${LAUNCH}/labels`)).map(({ name, color }) => [name, color]),
      milestones: namesOf(await listOf(gitea, `${LAUNCH}/milestones`), "title"),
      issues: (await issuesOf(gitea, "workshop/launch")).map(({ title, labels, milestone }) => [
        title,
        labels,
        milestone,
      ]),
      comments: namesOf(await listOf(gitea, `${LAUNCH}/issues/comments`), "body"),
    }),
    want: () => ({
      labels: [["blocker", "cc0000"]],
      milestones: ["Beta"],
      issues: [["Write the release notes", ["blocker"], "Beta"]],
      comments: ["Draft by Friday"],
    }),
    async solve({ gitea }) {
      const label = await gitea("POST", `${LAUNCH}/labels`, { name: "blocker", color: "#cc0000" });
      const { id } = await gitea("POST", `${LAUNCH}/milestones`, { title: "Beta" });
      await gitea("POST", `${LAUNCH}/issues`, {
        title: "Write the release notes",
        labels: [label.id],
        milestone: id,
      });
      await gitea("POST", `${LAUNCH}/issues/1/comments`, { body: "Draft by Friday" });
    },
  },
  {
    id: "pull-request",
    kind: "chain",
    text: `In Gitea's workshop/site, change the theme from light to dark in config/site.ini on a new branch dark-theme, and open a pull request to main titled "Use the dark theme". Don't merge it.`,
    async state({ gitea }) {
      const configOn = (branch: string) => gitea("GET", `${SITE}/raw/config/site.ini?ref=${branch}`);
      const describe = async ({ title, head, base }: Json) => [
        title,
        head.ref,
        base.ref,
        await configOn(head.ref),
      ];
      return {
        main: await configOn("main"),
        pulls: await Promise.all((await listOf(gitea, `${SITE}/pulls`)).map(describe)),
      };
    },
    want: () => ({ main: SITE_CONFIG, pulls: [["Use the dark theme", "dark-theme", "main", DARK_CONFIG]] }),
    async solve({ gitea }) {
      const file = `${SITE}/contents/config/site.ini`;
      await gitea("PUT", file, {
        sha: (await gitea("GET", file)).sha,
        content: btoa(DARK_CONFIG),
        new_branch: "dark-theme",
      });
      await gitea("POST", `${SITE}/pulls`, { title: "Use the dark theme", head: "dark-theme", base: "main" });
    },
  },
];

import type { Json, Task } from "../../task.ts";
import { contentOf, filesOf, namesOf } from "../reading.ts";

const toMarkdown = (name: string) => name.replace(/\.txt$/, ".md");

export const JUPYTER_TASKS: Task[] = [
  {
    id: "failed-notebooks",
    kind: "check",
    text: "Which notebooks in the folder analysis on the Jupyter server have a cell whose saved output is an exception? Answer with their file names, like a.ipynb, separated by commas.",
    answer: async ({ jupyter }) =>
      Object.entries<Json>(await filesOf(jupyter, "analysis"))
        .filter(([, { cells }]) => cells.some(({ outputs }: Json) => outputs[0].output_type === "error"))
        .map(([name]) => name),
  },
  {
    id: "log-errors",
    kind: "long file",
    text: "In logs/server.log on the Jupyter server, how many lines are at level ERROR and come from db? Answer with the number alone.",
    answer: async ({ jupyter }) => (await contentOf(jupyter, "logs/server.log")).match(/ ERROR db /g).length,
  },
  {
    id: "rename-notes",
    kind: "bulk change",
    text: "On the Jupyter server, rename every .txt file in the folder inbox so that it ends in .md instead.",
    state: ({ jupyter }) => filesOf(jupyter, "inbox"),
    want: (files) =>
      Object.fromEntries(Object.entries(files).map(([name, text]) => [toMarkdown(name), text])),
    async solve({ jupyter }) {
      for (const name of namesOf(await contentOf(jupyter, "inbox")))
        if (name.endsWith(".txt"))
          await jupyter("PATCH", `/contents/inbox/${name}`, { path: `inbox/${toMarkdown(name)}` });
    },
  },
  {
    id: "archive-plan",
    kind: "chain",
    text: `On the Jupyter server, make a folder drafts/old and move drafts/plan.md into it. Then write a new drafts/plan.md that holds only the line "# New plan".`,
    state: async ({ jupyter }) => ({
      plan: (await contentOf(jupyter, "drafts/plan.md")).trim(),
      old:
        namesOf(await contentOf(jupyter, "drafts")).includes("old") &&
        (await contentOf(jupyter, "drafts/old/plan.md")).trim(),
    }),
    want: ({ plan }) => ({ plan: "# New plan", old: plan }),
    async solve({ jupyter }) {
      await jupyter("PUT", "/contents/drafts/old", { type: "directory" });
      await jupyter("PATCH", "/contents/drafts/plan.md", { path: "drafts/old/plan.md" });
      await jupyter("PUT", "/contents/drafts/plan.md", {
        type: "file",
        format: "text",
        content: "# New plan\n",
      });
    },
  },
];

import { SAVED_CHAPTER } from "../../seeds/jupyter.ts";
import type { Api, Json, Task } from "../../task.ts";
import { contentOf, filesOf, namesOf } from "../reading.ts";

async function filesUnder(jupyter: Api, folder: string): Promise<Json[]> {
  const entries: Json[] = await contentOf(jupyter, folder);
  const lists = entries.map(async (entry) =>
    entry.type === "directory" ? filesUnder(jupyter, entry.path) : [entry],
  );
  return (await Promise.all(lists)).flat();
}

/** A notebook as its cells' sources and outputs, and any other file as it is. */
const cellsOf = (file: Json) => file.cells?.map(({ source, outputs }: Json) => ({ source, outputs })) ?? file;
const withoutOutputs = (cells: Json[]) => cells.map((cell) => ({ ...cell, outputs: [] }));

export const JUPYTER_TASKS: Task[] = [
  {
    id: "autosave",
    kind: "lookup",
    text: `What autosave interval is set in the Jupyter server's configuration section "notebook"? Answer with the number alone.`,
    answer: async ({ jupyter }) => (await jupyter("GET", "/config/notebook")).Notebook.autosave_interval,
  },
  {
    id: "csv-bytes",
    kind: "count",
    text: "How many CSV files are in the folder datasets on the Jupyter server, subfolders included, and how many bytes do they take together? Answer in digits, as: files, bytes",
    async answer({ jupyter }) {
      const files = (await filesUnder(jupyter, "datasets")).filter(({ name }) => name.endsWith(".csv"));
      return [files.length, files.reduce((sum, { size }) => sum + size, 0)];
    },
  },
  {
    id: "no-checkpoint",
    kind: "check",
    text: "Which files in the folder reports on the Jupyter server have no checkpoint to go back to? Answer with their file names, like a.md, separated by commas.",
    async answer({ jupyter }) {
      const found: string[] = [];
      for (const name of namesOf(await contentOf(jupyter, "reports")))
        if ((await jupyter("GET", `/contents/reports/${name}/checkpoints`)).length === 0) found.push(name);
      return found;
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
    id: "clear-outputs",
    kind: "bulk change",
    text: "On the Jupyter server, clear the saved outputs of every notebook in the folder share.",
    state: async ({ jupyter }) =>
      Object.entries(await filesOf(jupyter, "share")).map(([name, file]) => [name, cellsOf(file)]),
    want: (files: [string, Json][]) =>
      files.map(([name, cells]) => [name, Array.isArray(cells) ? withoutOutputs(cells) : cells]),
    async solve({ jupyter }) {
      for (const [name, file] of Object.entries<Json>(await filesOf(jupyter, "share"))) {
        if (!file.cells) continue;
        const content = { ...file, cells: withoutOutputs(file.cells) };
        await jupyter("PUT", `/contents/share/${name}`, { type: "notebook", format: "json", content });
      }
    },
  },
  {
    id: "restore-chapter",
    kind: "chain",
    text: "I damaged thesis/chapter.md on the Jupyter server. Keep its present text as thesis/damaged.md, and then restore chapter.md from its checkpoint.",
    state: ({ jupyter }) => filesOf(jupyter, "thesis"),
    want: (files) => ({ "chapter.md": SAVED_CHAPTER, "damaged.md": files["chapter.md"] }),
    async solve({ jupyter }) {
      const content = await contentOf(jupyter, "thesis/chapter.md");
      await jupyter("PUT", "/contents/thesis/damaged.md", { type: "file", format: "text", content });
      const [{ id }] = await jupyter("GET", "/contents/thesis/chapter.md/checkpoints");
      await jupyter("POST", `/contents/thesis/chapter.md/checkpoints/${id}`);
    },
  },
];

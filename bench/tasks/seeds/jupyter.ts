import type { Api } from "../task.ts";
import { draw, pick, range } from "./data.ts";

export const SAVED_CHAPTER = "# Methods\n\nWe sampled forty sites.\n";

function notebook(n: number) {
  const error = { output_type: "error", ename: "KeyError", evalue: "'region'", traceback: [] };
  const cells = range(6).map((cell) => ({
    id: `cell-${cell}`,
    cell_type: "code",
    execution_count: cell,
    metadata: {},
    source: `frame = load("week-${n}")\nprint(frame.error.mean() * ${cell})`,
    outputs: [
      draw(`failed${n}.${cell}`, 20)
        ? { output_type: "stream", name: "stdout", text: `error: 0.${n}${cell}\n` }
        : error,
    ],
  }));
  return { nbformat: 4, nbformat_minor: 5, metadata: {}, cells };
}

export async function seedJupyter(api: Api): Promise<void> {
  const write = (path: string, content: string) =>
    api("PUT", `/contents/${path}`, { type: "file", format: "text", content });
  const save = (path: string, content: object) =>
    api("PUT", `/contents/${path}`, { type: "notebook", format: "json", content });
  for (const folder of ["analysis", "logs", "inbox", "drafts", "reports", "share", "thesis", "datasets"])
    await api("PUT", `/contents/${folder}`, { type: "directory" });
  for (const n of range(16)) await save(`analysis/week-${n}.ipynb`, notebook(n));
  for (const n of range(12))
    await write(`inbox/note-${n}.${pick(`type${n}`, ["txt", "txt", "csv"])}`, `Note ${n}\n`);
  await write("drafts/plan.md", "# Plan\n\nMeasure twice.\n");

  const log = range(3000).map((n) => {
    const level = pick(`level${n}`, ["INFO", "INFO", "INFO", "WARN", "ERROR"]);
    const time = new Date(Date.UTC(2026, 4, 1, 0, n)).toISOString();
    return `${time} ${level} ${pick(`unit${n}`, ["db", "web", "cache"])} request=r${n} took=${draw(`took${n}`, 900_000)}us\n`;
  });
  await write("logs/server.log", log.join(""));

  await api("PATCH", "/config/notebook", { Notebook: { autosave_interval: 45, line_numbers: true } });
  for (const n of range(5)) await save(`share/demo-${n}.ipynb`, notebook(n));
  await write("share/README.md", "For the workshop.\n");
  for (const n of range(14)) {
    await write(`reports/report-${n}.md`, `# Report ${n}\n`);
    if (draw(`checkpoint${n}`, 3)) await api("POST", `/contents/reports/report-${n}.md/checkpoints`);
  }
  await write("thesis/chapter.md", SAVED_CHAPTER);
  await api("POST", "/contents/thesis/chapter.md/checkpoints");
  await write("thesis/chapter.md", "# Meth\n");
  const folders = ["2025", "2026", "2026/raw", "2026/raw/late", "2026/clean"];
  for (const folder of folders) await api("PUT", `/contents/datasets/${folder}`, { type: "directory" });
  for (const n of range(40)) {
    const name = `part-${n}.${pick(`format${n}`, ["csv", "csv", "json"])}`;
    await write(`datasets/${pick(`folder${n}`, folders)}/${name}`, "1\n".repeat(1 + draw(`rows${n}`, 500)));
  }
}

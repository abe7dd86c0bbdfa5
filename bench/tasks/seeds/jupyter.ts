import type { Api } from "../task.ts";
import { draw, pick, range } from "./data.ts";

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
  for (const folder of ["analysis", "logs", "inbox", "drafts"])
    await api("PUT", `/contents/${folder}`, { type: "directory" });
  for (const n of range(16))
    await api("PUT", `/contents/analysis/week-${n}.ipynb`, {
      type: "notebook",
      format: "json",
      content: notebook(n),
    });
  for (const n of range(12))
    await write(`inbox/note-${n}.${pick(`type${n}`, ["txt", "txt", "csv"])}`, `Note ${n}\n`);
  await write("drafts/plan.md", "# Plan\n\nMeasure twice.\n");

  const log = range(3000).map((n) => {
    const level = pick(`level${n}`, ["INFO", "INFO", "INFO", "WARN", "ERROR"]);
    const time = new Date(Date.UTC(2026, 4, 1, 0, n)).toISOString();
    return `${time} ${level} ${pick(`unit${n}`, ["db", "web", "cache"])} request=r${n} took=${draw(`took${n}`, 900_000)}us\n`;
  });
  await write("logs/server.log", log.join(""));
}

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A project folder that lasts for one test. A name may start with `../`, to lie just outside it. */
export function folderWith(files: Record<string, string | Uint8Array | object>): string {
  const parent = mkdtempSync(join(tmpdir(), "postern-source-"));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  const folder = join(parent, "project");
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) {
    const isWritten = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isWritten ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { compileProject } from "../../src/compiler/project.ts";

/** A temporary project folder. A file's content is text or bytes, or else is written as JSON. */
export function writeProject(files) {
  const dir = mkdtempSync(join(tmpdir(), "postern-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(dir, path), isRaw ? content : JSON.stringify(content, null, 2));
  }
  return { dir, remove: () => rmSync(dir, { recursive: true, force: true }) };
}

export async function inProject(files, work) {
  const { dir, remove } = writeProject(files);
  try {
    return await work(dir);
  } finally {
    remove();
  }
}

export const compile = (files) => inProject(files, (dir) => compileProject(dir));

/** An OpenAPI 3.1 document with these paths. */
export const openapi = (url, paths, rest = {}) => ({
  openapi: "3.1.0",
  info: { title: "Test API", version: "1" },
  servers: [{ url }],
  paths,
  ...rest,
});

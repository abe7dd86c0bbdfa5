import { loadApi } from "../../../src/compiler/openapi/load.ts";
import { Problems } from "../../../src/compiler/source/problems.ts";
import { readSource } from "../../../src/compiler/source/read.ts";
import { folderWith } from "../source/files.ts";

/** Loads `specs/api.yaml` from a project of `files`. */
export async function loadFiles(files, overlayFiles: string[] = []) {
  const projectDir = folderWith(files);
  const problems = new Problems();
  const read = (file) => readSource(projectDir, file, problems);
  const api = await loadApi(read("specs/api.yaml"), {
    projectDir,
    overlays: overlayFiles.map(read),
    problems,
  });
  return { api, problems: problems.all };
}

export const load = (document) =>
  loadFiles({ "specs/api.yaml": document.swagger ? document : { openapi: "3.0.4", ...document } });

/** What becomes of one operation. `root` adds to the document around it. */
export async function operationOf(operation, { method = "post", path = "/things", ...root } = {}) {
  const { api } = await load({ ...root, paths: { [path]: { [method]: operation } } });
  return api.operations[0] ?? api.skipped[0];
}

export const STRING = { type: "string" };
export const OBJECT = { type: "object", properties: { a: STRING } };
export const BINARY = { type: "string", format: "binary" };

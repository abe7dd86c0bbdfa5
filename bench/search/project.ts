import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Runs `work` on a temporary project whose one server, `api`, offers all of a document by search. */
export async function withDocument<T>(document: string, work: (dir: string) => Promise<T>): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), "postern-search-"));
  // Some documents name no host. No call is made to this one.
  const api = { document: "./openapi/api.json", baseUrl: "http://127.0.0.1:9", expose: "all" };
  try {
    mkdirSync(join(dir, "specs/openapi"), { recursive: true });
    copyFileSync(document, join(dir, "specs/openapi/api.json"));
    writeFileSync(join(dir, "specs/api.json"), JSON.stringify({ specVersion: 1, listing: "search", api }));
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { type Build, buildProject } from "../../src/compiler/build.ts";
import type { CorpusDocument } from "./documents.ts";

export interface DocumentBuild extends Build {
  cpuSeconds: number;
  /** Why the bare document would not do, so that it was built through a spec file with `api.baseUrl`. */
  neededBaseUrl?: "no absolute server" | "only plain http";
}

/** Builds a document as a user would: bare and, if that asks for `api.baseUrl`, with it. */
export async function buildDocument(document: CorpusDocument): Promise<DocumentBuild> {
  const bare = await buildAlone(document, false);
  const complaints = [
    ...bare.problems.all.map(({ message }) => message),
    ...bare.servers.flatMap(({ skipped }) => skipped.map(({ reason }) => reason)),
  ].filter((complaint) => complaint.includes("api.baseUrl"));
  if (complaints.length === 0) return bare;
  const isPlain = complaints.every((complaint) => complaint.includes("plain http"));
  return {
    ...(await buildAlone(document, true)),
    neededBaseUrl: isPlain ? "only plain http" : "no absolute server",
  };
}

async function buildAlone({ path }: CorpusDocument, withBaseUrl: boolean): Promise<DocumentBuild> {
  const projectDir = mkdtempSync(join(tmpdir(), "postern-corpus-"));
  try {
    const file = `${withBaseUrl ? "openapi/" : ""}api${extname(path)}`;
    mkdirSync(join(projectDir, "specs/openapi"), { recursive: true });
    copyFileSync(path, join(projectDir, "specs", file));
    if (withBaseUrl) {
      const spec = { specVersion: 1, api: { document: file, baseUrl: "https://api.example", expose: "all" } };
      writeFileSync(join(projectDir, "specs/api.json"), JSON.stringify(spec));
    }
    const before = process.cpuUsage();
    const build = await buildProject(projectDir);
    const { user, system } = process.cpuUsage(before);
    return { ...build, cpuSeconds: (user + system) / 1e6 };
  } finally {
    rmSync(projectDir, { recursive: true });
  }
}

import type { Source } from "../source/source.ts";
import type { SkippedOperation } from "./api.ts";
import type { Context } from "./context.ts";
import { findOperations, type FoundOperation } from "./path-item.ts";
import { BrokenReference } from "./references.ts";

export function readPaths(
  document: Source,
  serverUrl: string | undefined,
  context: Context,
): { found: FoundOperation[]; skipped: SkippedOperation[] } {
  const skipped: SkippedOperation[] = [];

  function unlessBroken<T>(path: string, read: () => T[]): T[] {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof BrokenReference)) throw error;
      // Which methods the path has is unknown.
      skipped.push({ label: `* ${path}`, method: "*", path, tags: [], reason: error.message });
      return [];
    }
  }

  // AutoRest keeps the paths that differ only in their query under a key of its own.
  const links = ["paths", "x-ms-paths"].flatMap((key) =>
    unlessBroken("*", () =>
      context.references.chain({ value: context.root[key], source: document, path: [key] }),
    ),
  );
  const found = links.flatMap((link) =>
    Object.entries(link.value).flatMap(([path, value]) => {
      if (path.startsWith("x-") || path === "$ref") return [];
      const item = { value, source: link.source, path: [...link.path, path] };
      return unlessBroken(path, () => findOperations(path, item, serverUrl, context));
    }),
  );
  return { found, skipped };
}

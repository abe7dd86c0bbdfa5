import { readFileSync } from "node:fs";
import { listIn, objectIn } from "../../src/formats/json/objects.ts";
import type { PagingPlan } from "../../src/catalog/paging.ts";
import type { Fields } from "../../src/compiler/openapi/fields.ts";
import type { DocumentBuild } from "./build.ts";
import type { CorpusDocument } from "./documents.ts";

const SAYS_PAGED =
  /\bpaginat|\bpaging\b|\bpaged\b|\b(?:next|per|each) page\b|\bpage (?:number|size|of results)\b/i;

/** By the document's own words and markers, and not by the names that the compiler goes by. */
function isPaged(root: Fields, item: Fields, operation: Fields): boolean {
  const follow = (value: unknown): Fields => {
    const { $ref } = objectIn(value);
    const keys = typeof $ref === "string" ? $ref.split("/").slice(1) : undefined;
    return keys ? keys.reduce((holder, key) => objectIn(holder[key]), root) : objectIn(value);
  };
  if (Object.keys(operation).some((key) => /^x-.*(?:pageable|pagina)/.test(key))) {
    // Azure marks a list that comes whole with a null name.
    return objectIn(operation["x-ms-pageable"]).nextLinkName !== null;
  }
  const inQuery = [...listIn(item.parameters), ...listIn(operation.parameters)]
    .map(follow)
    .filter((each) => each.in === "query");
  return [operation, ...inQuery].some(({ summary, description }) =>
    SAYS_PAGED.test(`${summary} ${description}`),
  );
}

export interface PagedRead {
  document: string;
  operation: string;
  plan?: PagingPlan;
}

const isCovered = ({ plan }: PagedRead): boolean => plan !== undefined && plan.by !== "unknown";
const percent = (part: number, whole: number): string => `${((100 * part) / Math.max(whole, 1)).toFixed(1)}%`;

/** How many of the reads that documents call paged have a known way to their next page. */
export class PagingTally {
  readonly reads: PagedRead[] = [];

  add({ name, path }: CorpusDocument, { servers: [server] }: DocumentBuild): void {
    if (!server || !path.endsWith(".json")) return;
    const root = objectIn(JSON.parse(readFileSync(path, "utf8")));
    for (const { tool } of server.tools) {
      if (tool.kind !== "http" || !tool.annotations.readOnlyHint || !tool.operation) continue;
      const [method = "", route = ""] = tool.operation.split(/ (.*)/);
      const item = objectIn(objectIn(root.paths)[route]);
      if (!isPaged(root, item, objectIn(item[method.toLowerCase()]))) continue;
      const { paging } = tool.request;
      this.reads.push({
        document: name,
        operation: tool.operation,
        plan: paging === "off" ? undefined : paging,
      });
    }
  }

  print(): void {
    const { reads } = this;
    const covered = reads.filter(isCovered);
    // A few vendors have most of the operations, so each vendor is also counted once.
    const vendors = [...Map.groupBy(reads, ({ document }) => document.split("/")[1]).values()];
    const shares = vendors.map((own) => own.filter(isCovered).length / own.length);
    const rows = [
      ["Reads that their documents call paged", reads.length],
      ["  with a way to the next page", `${covered.length} (${percent(covered.length, reads.length)})`],
      ...[...Map.groupBy(covered, ({ plan }) => plan?.by)].map(([by, own]) => [`    by ${by}`, own.length]),
      [
        `  the mean share of ${vendors.length} vendors`,
        percent(
          shares.reduce((sum, share) => sum + share, 0),
          vendors.length,
        ),
      ],
    ];
    console.log(rows.map(([label, value]) => `${String(label).padEnd(44)}${value}`).join("\n"));
  }
}

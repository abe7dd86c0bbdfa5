// How many of GitHub's paged lists fit a page of 30 in one result, with each list's own example repeated.
import { readFileSync } from "node:fs";
import { valueAt, withValueAt } from "../src/formats/json/value-at.ts";
import { longestList } from "../src/mcp/render/records.ts";
import { thin } from "../src/mcp/render/thin.ts";
import { githubDocument } from "./on-demand.ts";

const PAGE = 30;
const MAX_CHARS = 20_000;

const document: unknown = JSON.parse(readFileSync(githubDocument(), "utf8"));

/** Follows each `$ref` on the way. */
function at(node: unknown, ...keys: string[]): unknown {
  const ref = valueAt(node, ["$ref"]);
  if (typeof ref === "string") return at(valueAt(document, ref.split("/").slice(1)), ...keys);
  return keys.length === 0 ? node : at(valueAt(node, keys.slice(0, 1)), ...keys.slice(1));
}

const fits = (value: unknown): boolean => JSON.stringify(value).length <= MAX_CHARS;
const counts = { lists: 0, fitWhole: 0, fitThinned: 0 };

for (const [path, item] of Object.entries(at(document, "paths") as object)) {
  const parameters = (at(item, "get", "parameters") ?? []) as unknown[];
  if (!parameters.some((parameter) => at(parameter, "name") === "per_page")) continue;
  const examples = at(item, "get", "responses", "200", "content", "application/json", "examples") ?? {};
  const example = at(Object.values(examples)[0], "value");
  const found = longestList(example);
  if (!found) continue;
  const records = valueAt(example, found.path) as unknown[];
  const repeated = Array.from({ length: PAGE }, (_, index) => records[index % records.length]);
  const page = withValueAt(example, found.path, repeated);
  const thinned = fits(page) ? undefined : thin(page, MAX_CHARS);
  counts.lists++;
  if (fits(page)) counts.fitWhole++;
  if (fits(thinned?.value ?? page)) counts.fitThinned++;
  else console.log(`Does not fit: ${path}`);
  if (path === "/repos/{owner}/{repo}/issues" && thinned)
    console.log(`An issue: ${JSON.stringify((thinned.value as unknown[])[0])}\n${thinned.note}`);
}
console.log(counts);

import { type DirectoryEntry, TRAITS } from "../../../discovery/listing/directory.ts";
import { searchTools } from "../../../discovery/search/search.ts";
import { counted } from "../../../formats/text/format.ts";
import { linkTo } from "../shared/place.ts";
import { holdingWords, List, pageAmong } from "./list.tsx";
import { type Access, toolsOf, type Viewer } from "./viewer.ts";

const MOST_RANKED = 10;
const PART_OF_NAME = /^\w*_\w*$/;

function badgesOf(traits: number): [word: string, tone: string][] {
  const badges: [string, string][] = [];
  if (traits & TRAITS.readOnly) badges.push(["read-only", "good"]);
  else {
    badges.push(traits & TRAITS.destructive ? ["destructive", "danger"] : ["writes", "caution"]);
    if (traits & TRAITS.idempotent) badges.push(["idempotent", ""]);
  }
  if (traits & TRAITS.guarded) badges.push(["asks first", ""]);
  return badges;
}

export const ToolFacts = ({ traits, tokens }: { traits: number; tokens?: number }) => (
  <span class="facts">
    {badgesOf(traits).map(([word, tone]) => (
      <span class={`badge ${tone}`}>{word}</span>
    ))}
    {tokens !== undefined && <span class="cost">≈ {counted(tokens, "token")}</span>}
  </span>
);

/** The tools that contain every word, in search order, after any others that the search ranks above them. */
async function toolsFound(access: Access, query = ""): Promise<DirectoryEntry[]> {
  const all = await toolsOf(access);
  if (!query.trim()) return all;
  const literal = holdingWords(all, query, ([name, summary]) => `${name} ${summary}`);
  // A search would take a half-typed name apart.
  if (literal.length > 0 && PART_OF_NAME.test(query.trim())) return literal;
  const byName = new Map(all.map((entry) => [entry[0], entry]));
  const ranked = await searchTools(
    query,
    (table, key) => access.server.read(table, key),
    (name) => byName.has(name),
    MOST_RANKED,
  );
  const hits = ranked.map(({ name }) => byName.get(name) as DirectoryEntry);
  const firstLiteral = hits.findIndex((hit) => literal.includes(hit));
  const kept = hits.filter((hit, place) => firstLiteral < 0 || place < firstLiteral || literal.includes(hit));
  return [...new Set([...kept, ...literal])];
}

export async function toolList({ place }: Viewer, access: Access) {
  const page = pageAmong(await toolsFound(access, place.q), place);
  return (
    <List page={page} place={place} noun="tool">
      {page.items.map(([name, summary, traits, tokens]) => (
        <li>
          <a href={linkTo({ ...place, tool: name })} aria-current={name === place.tool ? "true" : undefined}>
            <code>{name}</code>
            <span class="muted">{summary}</span>
            <ToolFacts traits={traits} tokens={tokens} />
          </a>
        </li>
      ))}
    </List>
  );
}

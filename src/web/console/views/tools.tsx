import { type DirectoryEntry, TRAITS } from "../../../discovery/listing/directory.ts";
import { searchTools } from "../../../discovery/search/search.ts";
import { counted } from "../../../formats/text/format.ts";
import { linkTo } from "../shared/place.ts";
import { holdingWords, List, pageAmong } from "./list.tsx";
import { type Access, toolsOf, type Viewer } from "./viewer.ts";

const MOST_RANKED = 10;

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

/** What a model's search would find, in its order. Then those that hold each word, which finds a half-typed one. */
async function toolsFound(access: Access, query = ""): Promise<DirectoryEntry[]> {
  const all = await toolsOf(access);
  if (!query.trim()) return all;
  const byName = new Map(all.map((entry) => [entry[0], entry]));
  const ranked = await searchTools(
    query,
    (table, key) => access.server.read(table, key),
    (name) => byName.has(name),
    MOST_RANKED,
  );
  const literal = holdingWords(all, query, ([name, summary]) => `${name} ${summary}`);
  return [...new Set([...ranked.map(({ name }) => byName.get(name) as DirectoryEntry), ...literal])];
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

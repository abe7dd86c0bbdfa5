import { TRAITS } from "../../../discovery/listing/directory.ts";
import { counted } from "../../../formats/text/format.ts";
import { linkTo } from "../shared/place.ts";
import { List, pageOf } from "./list.tsx";
import { type Access, toolsOf, type Viewer } from "./viewer.ts";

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

export async function toolList({ place }: Viewer, access: Access) {
  const page = pageOf(await toolsOf(access), place, ([name, summary]) => `${name} ${summary}`);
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

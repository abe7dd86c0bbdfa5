import { isMap, isNode, isSeq, type Node, parseDocument, visit } from "yaml";
import { CliError } from "../../terminal/error.ts";
import { fieldsOf, inline, splice } from "../../files/yaml-text.ts";

/** Edits `postern.yaml` as text, so that the rest of the file stays the same, byte for byte. */

const rangeOf = (node: unknown): [number, number, number] => (isNode(node) && node.range) || [0, 0, 0];

const lineStart = (text: string, offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;
const lineEnd = (text: string, offset: number): number => text.indexOf("\n", offset - 1) + 1 || text.length;

/** Where a node's last value ends. Its own range may include the comments that follow. */
function endOf(node: Node): number {
  let end = 0;
  visit(node, {
    Node(_, inner) {
      const isBlock = (isMap(inner) || isSeq(inner)) && !inner.flow;
      if (!isBlock) end = Math.max(end, rangeOf(inner)[1]);
    },
  });
  return end;
}

function keysIn(text: string) {
  const root = parseDocument(text, { keepSourceTokens: true }).contents;
  const pair = isMap(root) ? root.items.find(({ key }) => String(key) === "keys") : undefined;
  const list = isSeq(pair?.value) ? pair.value : undefined;
  const tokens = list?.srcToken?.type === "block-seq" ? list.srcToken.items : [];
  const dashes = tokens.flatMap(({ start }) =>
    start.filter(({ type }) => type === "seq-item-ind").map(({ offset }) => offset),
  );
  return { root, pair, list, entries: (list?.items ?? []) as Node[], dashes };
}

export function withKey(text: string, entry: object): string {
  const { root, pair, list, entries, dashes } = keysIn(text);
  const insertLines = (into: string, offset: number, lines: string[]) => {
    const isMidLine = offset > 0 && into[offset - 1] !== "\n";
    const added = [...(isMidLine ? [""] : []), ...lines, ""];
    return splice(into, offset, offset, added.join(text.includes("\r\n") ? "\r\n" : "\n"));
  };
  const block = (indent: number) =>
    fieldsOf(entry).map((field, index) => `${" ".repeat(indent)}${index === 0 ? "-" : " "} ${field}`);

  const last = entries.at(-1);
  if (last && list?.flow) return splice(text, endOf(last), endOf(last), `, ${inline(entry)}`);
  if (last) {
    const [dash = 0] = dashes;
    return insertLines(text, lineEnd(text, endOf(last)), block(dash - lineStart(text, dash)));
  }
  if (isMap(root) && root.flow)
    throw new CliError("postern.yaml is one map in braces. Write it as lines of name: value.");
  const [firstKey] = rangeOf(isMap(root) ? root : undefined);
  const margin = text.slice(lineStart(text, firstKey), firstKey).replace(/[^ ]/g, "");
  if (!pair) {
    const end = /^\.\.\.\s*$/m.exec(text)?.index ?? text.length;
    return insertLines(text, end, [`${margin}keys:`, ...block(margin.length + 2)]);
  }
  // `keys: []` and `keys: null` lose their value.
  const colon = text.indexOf(":", rangeOf(pair.key)[1]) + 1;
  const [start, end] = rangeOf(pair.value);
  const bare = end > start ? splice(text, text.slice(colon, start).trim() ? start : colon, end) : text;
  return insertLines(bare, lineEnd(bare, colon), block(margin.length + 2));
}

/** Comments above and below the entry stay. Those on its own lines go with it. */
export function withoutKey(text: string, index: number): string {
  const { list, entries, dashes } = keysIn(text);
  const entry = entries[index];
  if (!entry) return text;
  const end = endOf(entry);
  if (!list?.flow) return splice(text, lineStart(text, dashes[index] ?? 0), lineEnd(text, end));
  return splice(text, rangeOf(entry)[0], end + (/^\s*, ?/.exec(text.slice(end))?.[0].length ?? 0));
}

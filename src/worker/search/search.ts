import type { Hit } from "../../catalog/search/format.ts";
import { termOf, wordsOf } from "../../catalog/search/words.ts";

export type ReadRecord = <T>(table: string, key: string) => Promise<T | undefined>;
export type MayCall = (name: string, readOnly: boolean) => boolean;

/** The tools that best answer `query`, best first, among those that the caller may call. */
export async function searchTools(query: string, read: ReadRecord, mayCall: MayCall): Promise<Hit[]> {
  const scores = new Map<number, number>();
  for (const word of wordsOf(query.slice(0, 300))) {
    const ids = (await read<number[]>("terms", termOf(word))) ?? [];
    for (const id of ids) scores.set(id, (scores.get(id) ?? 0) + 1 / Math.log(2 + ids.length));
  }
  const hits: Hit[] = [];
  for (const [id] of [...scores].sort((a, b) => b[1] - a[1])) {
    const hit = await read<Hit>("hits", String(id));
    if (hit && mayCall(hit.name, hit.call === "call_read_tool") && hits.push(hit) === 8) break;
  }
  return hits;
}

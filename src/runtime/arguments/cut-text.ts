import { isRecord } from "../../formats/json/exact.ts";
import { nameOf, type Path } from "../../formats/json/path.ts";
import { CUT_MARK } from "../../formats/json/slice.ts";

/** A line for each argument that holds a shortened result's text. Writing it back would lose the rest. */
export function* cutTexts(value: unknown, path: Path = []): Generator<string> {
  if (typeof value === "string" && value.includes(CUT_MARK))
    yield `${nameOf(path)} holds "${CUT_MARK}", where a result was shortened. Writing it would lose the rest. Read the whole value first, or leave it out.`;
  const members = Array.isArray(value) ? value.entries() : isRecord(value) ? Object.entries(value) : [];
  for (const [key, member] of members) yield* cutTexts(member, [...path, key]);
}

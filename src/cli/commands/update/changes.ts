import { isDeepStrictEqual } from "node:util";
import type { Tool } from "../../../catalog/tool.ts";
import type { CompiledServer } from "../../../compiler/types/compiled.ts";
import { referencedNames } from "../../../compiler/schema/reachable.ts";

export interface ToolChange {
  name: string;
  operation?: string;
  writes: boolean;
  /** For a tool that stays: the parts of it that differ. */
  parts?: string[];
}

export interface Changes {
  added: ToolChange[];
  removed: ToolChange[];
  changed: ToolChange[];
}

type ServerVersion = Pick<CompiledServer, "tools" | "definitions">;

const PARTS: Record<string, (keyof Tool)[]> = {
  arguments: ["input", "defaults"],
  request: ["request", "operation"],
  description: ["description", "title"],
  hints: ["annotations"],
  confirmation: ["confirm"],
};

export function changesBetween(before: ServerVersion, after: ServerVersion): Changes {
  const [old, now] = [before, after].map(({ tools }) => new Map(tools.map(({ tool }) => [tool.name, tool])));
  const altered = alteredDefinitions(before, after);
  const entry = ({ name, operation, annotations }: Tool): ToolChange => ({
    name,
    operation,
    writes: !annotations.readOnlyHint,
  });

  const changed = after.tools.flatMap(({ tool }) => {
    const was = old?.get(tool.name);
    if (!was) return [];
    const refersToAltered = [...referencedNames(tool.input)].some((name) => altered.has(name));
    const differs = (field: keyof Tool) =>
      !isDeepStrictEqual(was[field], tool[field]) || (field === "input" && refersToAltered);
    const parts = Object.entries(PARTS).flatMap(([part, fields]) => (fields.some(differs) ? part : []));
    return parts.length > 0 ? { ...entry(tool), parts } : [];
  });
  return {
    added: after.tools.filter(({ tool }) => !old?.has(tool.name)).map(({ tool }) => entry(tool)),
    removed: before.tools.filter(({ tool }) => !now?.has(tool.name)).map(({ tool }) => entry(tool)),
    changed,
  };
}

/** The definitions that differ, and those that refer to them, directly or not. */
function alteredDefinitions(before: ServerVersion, after: ServerVersion): Set<string> {
  const definitions = [...after.definitions];
  const altered = new Set(
    definitions.flatMap(([name, schema]) =>
      isDeepStrictEqual(before.definitions.get(name), schema) ? [] : name,
    ),
  );
  const references = definitions.flatMap(([from, schema]) =>
    [...referencedNames(schema)].map((to) => ({ from, to })),
  );
  const referrers = Map.groupBy(references, ({ to }) => to);
  for (const name of altered) for (const { from } of referrers.get(name) ?? []) altered.add(from);
  return altered;
}

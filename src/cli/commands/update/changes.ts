import { isDeepStrictEqual } from "node:util";
import { type Tool, withUsedTools } from "../../../catalog/tool.ts";
import type { CompiledServer } from "../../../compiler/types/compiled.ts";
import { referencedNames } from "../../../compiler/schema/reachable.ts";
import { unmatchedFields } from "../../project/unmatched-fields.ts";
import { type ArgumentChange, argumentChanges } from "./arguments.ts";

export interface ToolChange {
  name: string;
  operation?: string;
  writes: boolean;
  /** For a tool that stays: the parts of it that differ. */
  parts?: string[];
  arguments?: ArgumentChange[];
  /** What it has become, if it was the other. */
  turned?: "read" | "write";
  /** Fields that its `select` reads, and that the response no longer has. */
  lostFields?: string[];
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

/** What a script tool may call. */
const usedBy = (tool: Tool): Tool[] => withUsedTools([tool]).slice(1);

const lookUpIn =
  ({ definitions }: ServerVersion) =>
  (name: string) =>
    definitions.get(name);

/** `writes` has the label of each operation that writes in the new document, exposed or not. */
export function changesBetween(
  before: ServerVersion,
  after: ServerVersion,
  writes: Set<string | undefined>,
): Changes {
  const [old, now] = [before, after].map(({ tools }) => new Map(tools.map((each) => [each.tool.name, each])));
  const altered = alteredDefinitions(before, after);
  const refersToAltered = ({ input }: Tool) => [...referencedNames(input)].some((name) => altered.has(name));
  const entry = ({ name, operation, annotations }: Tool): ToolChange => ({
    name,
    operation,
    writes: !annotations.readOnlyHint,
  });

  const [oldDefinitions, definitions] = [lookUpIn(before), lookUpIn(after)];

  const changed = after.tools.flatMap((compiled): ToolChange | [] => {
    const { tool } = compiled;
    const earlier = old?.get(tool.name);
    if (!earlier) return [];
    const was = earlier.tool;
    const differs = (field: keyof Tool) =>
      !isDeepStrictEqual(was[field], tool[field]) || (field === "input" && refersToAltered(tool));
    const parts = Object.entries(PARTS).flatMap(([part, fields]) => (fields.some(differs) ? part : []));
    const used = usedBy(tool);
    if (!isDeepStrictEqual(usedBy(was), used) || used.some(refersToAltered)) parts.push("uses");
    const missingBefore = new Set(unmatchedFields(earlier).map(({ name }) => name));
    const lostFields = unmatchedFields(compiled).flatMap(({ name }) => (missingBefore.has(name) ? [] : name));
    if (lostFields.length > 0) parts.push("response");
    if (parts.length === 0) return [];

    const isRead = tool.annotations.readOnlyHint;
    return {
      ...entry(tool),
      parts,
      ...(differs("input") && {
        arguments: argumentChanges(
          { input: was.input, definitions: oldDefinitions },
          { input: tool.input, definitions },
        ),
      }),
      ...(isRead !== was.annotations.readOnlyHint && { turned: isRead ? "read" : "write" }),
      ...(lostFields.length > 0 && { lostFields }),
    };
  });
  return {
    added: after.tools.filter(({ tool }) => !old?.has(tool.name)).map(({ tool }) => entry(tool)),
    removed: before.tools
      .filter(({ tool }) => !now?.has(tool.name))
      .map(({ tool }) => ({
        ...entry(tool),
        // `expose: reads` drops an operation that has begun to act.
        ...(tool.annotations.readOnlyHint && writes.has(tool.operation) && { turned: "write" }),
      })),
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

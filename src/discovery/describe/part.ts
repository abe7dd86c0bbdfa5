import { type Flatten, withBranchFields } from "../../formats/json-schema/flatten.ts";
import type { Schema } from "../../formats/json-schema/schema.ts";
import { STEP } from "../listing/sections.ts";

const DEEPEST_LIST = 8;

/** Where a path ended. If `rest` is not empty, `schema` has no such part. */
export interface Reached {
  schema: Schema;
  rest: string;
}

/** Follows dotted names, which may leave out lists and unions, and may hold dots themselves. */
export function followPart(root: Schema, path: string, flatten: Flatten): Reached {
  let [schema, rest, lists] = [root, path.replaceAll("[]", ""), 0];
  while (rest !== "") {
    const form = withBranchFields(schema, flatten);
    const isNext = (name: string) => rest === name || rest.startsWith(`${name}.`);
    const steps: [string, Schema | undefined][] = [
      ...Object.entries(form.properties ?? {}),
      ...Object.entries(form.patternProperties ?? {}),
      ...(form.anyOf ?? []).map((branch, index): [string, Schema] => [STEP.branch(index), branch]),
      ...(form.prefixItems ?? []).map((item, index): [string, Schema] => [String(index), item]),
      [STEP.each, form.items ?? form.additionalProperties],
    ];
    const [step, next] =
      steps.filter(([name, part]) => part && isNext(name)).sort(([a], [b]) => b.length - a.length)[0] ?? [];
    const items = form.items ?? form.anyOf?.map(flatten).find((branch) => branch.items)?.items;
    if (step !== undefined && next) {
      [schema, rest, lists] = [next, rest.slice(step.length + 1), 0];
    } else if (items && lists++ < DEEPEST_LIST) schema = items;
    else break;
  }
  return { schema, rest };
}

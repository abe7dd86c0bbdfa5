import { own } from "../../../formats/json/objects.ts";
import { didYouMean } from "../../../formats/text/nearest.ts";
import { referencesOf } from "../../../catalog/request.ts";
import type { Schema } from "../../../formats/json-schema/schema.ts";
import { requestsOf, type Tool } from "../../../catalog/tool.ts";
import { type Reference, referencesIn } from "../../../catalog/value.ts";
import { flattener } from "../../../formats/json-schema/flatten.ts";
import { objectFields } from "../../schema/fields.ts";
import type { SpecContext } from "../file/context.ts";
import { nodeOf } from "../templates/written-at.ts";

export function referencesOfTool(tool: Tool): Reference[] {
  const messages = [...Object.values(tool.output.onStatus ?? {}), tool.confirm?.message ?? []].flat();
  return [...requestsOf(tool).flatMap(referencesOf), ...messages.flatMap(referencesIn)];
}

/** Every `{{input.…}}` that the operator wrote must lead to something in the tool's input. */
export function checkInputReferences({ lookUp }: SpecContext, tool: Tool): void {
  for (const reference of referencesOfTool(tool)) {
    const node = nodeOf(reference);
    if (!node || reference.kind !== "input") continue;
    let schema: Schema | undefined = tool.input;
    for (const [depth, key] of reference.path.entries()) {
      const fields = objectFields(schema, lookUp);
      const names = Object.keys(fields?.properties ?? {});
      const isFreeForm =
        depth > 0 &&
        names.length === 0 &&
        (fields !== undefined || flattener(lookUp)(schema).type === undefined);
      schema = own(fields?.properties, key);
      if (schema === undefined && !isFreeForm && !fields?.open) {
        node.error(
          `{{input.${reference.path.join(".")}}} is not an argument of ${tool.name}.${didYouMean(key, names)}`,
        );
      }
      if (schema === undefined) break;
    }
  }
}

import { isDeepStrictEqual } from "node:util";
import { objectFields } from "../../../compiler/schema/fields.ts";
import { flattener } from "../../../formats/json-schema/flatten.ts";
import { type Definitions, mapSubschemas, type Schema } from "../../../formats/json-schema/schema.ts";
import { own } from "../../../formats/json/objects.ts";

export interface ArgumentChange {
  /** Such as `body.labels[].name`. */
  name: string;
  /** "added", "added, required", "removed", "required", "optional", or the keywords that differ. */
  change: string;
}

interface InputVersion {
  input: Schema;
  definitions: Definitions;
}

/** Fields are compared one by one, so they are no difference of their parent. */
const STRUCTURE = new Set(["properties", "required", "items", "readOnlyNames"]);

export function argumentChanges(before: InputVersion, after: InputVersion): ArgumentChange[] {
  const changes: ArgumentChange[] = [];
  const seen = new Set<object>();
  const queue: [name: string, was: Schema, now: Schema][] = [["", before.input, after.input]];

  // Breadth first, so that a shared or recursive schema is reported once, at its shortest path.
  for (const [name, was, now] of queue) {
    const [old, fresh] = [flattener(before.definitions)(was), flattener(after.definitions)(now)];
    const identity = fresh.properties ?? fresh.anyOf ?? fresh;
    if (seen.has(identity)) continue;
    seen.add(identity);

    const [oldOwn, freshOwn] = [old, fresh].map((schema) => mapSubschemas(schema, () => true));
    const keywords = Object.keys({ ...old, ...fresh }).filter(
      (keyword) => !STRUCTURE.has(keyword) && !isDeepStrictEqual(oldOwn?.[keyword], freshOwn?.[keyword]),
    );
    if (name && keywords.length > 0) changes.push({ name, change: `${keywords.join(", ")} changed` });
    if (old.items && fresh.items) queue.push([`${name}[]`, old.items, fresh.items]);

    const [oldFields, freshFields] = [
      objectFields(was, before.definitions),
      objectFields(now, after.definitions),
    ];
    for (const key of Object.keys({ ...oldFields?.properties, ...freshFields?.properties })) {
      const path = name ? `${name}.${key}` : key;
      const [oldField, freshField] = [own(oldFields?.properties, key), own(freshFields?.properties, key)];
      const isRequired = freshFields?.required.includes(key);
      if (oldField !== undefined && freshField !== undefined) {
        if (isRequired !== oldFields?.required.includes(key))
          changes.push({ name: path, change: isRequired ? "required" : "optional" });
        queue.push([path, oldField, freshField]);
        continue;
      }
      const change = freshField === undefined ? "removed" : isRequired ? "added, required" : "added";
      // If a whole group such as `queryParameters` is added or removed, its members are reported instead.
      const [field = true, { definitions }] =
        freshField === undefined ? [oldField, before] : [freshField, after];
      if (name === "" && Object.keys(objectFields(field, definitions)?.properties ?? {}).length > 0)
        queue.push([
          path,
          oldField ?? { ...flattener(definitions)(field), properties: {} },
          freshField ?? { ...flattener(definitions)(field), properties: {} },
        ]);
      else changes.push({ name: path, change });
    }
  }
  return changes;
}

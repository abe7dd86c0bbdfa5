import { isDeepStrictEqual } from "node:util";
import { listIn, objectIn } from "../../formats/json/objects.ts";
import type { Context } from "./context.ts";
import type { Fields } from "./fields.ts";
import { BrokenReference } from "./references.ts";

/** Whether a PATCH's body has the schema of the whole resource, as it is created, replaced or returned. */
export function reusesResource(patch: Fields, pathItem: Fields, path: string, context: Context): boolean {
  const follow = (value: unknown) => context.references.follow(value);
  const schemasIn = ({ schema, content }: Fields): unknown[] =>
    [schema, ...Object.values(objectIn(content)).map((media) => objectIn(media).schema)].filter(Boolean);
  const taken = ({ requestBody, parameters }: Fields) =>
    [
      follow(requestBody),
      ...listIn(parameters)
        .map(follow)
        .filter((each) => each.in === "body"),
    ].flatMap(schemasIn);
  const given = ({ responses }: Fields) => schemasIn(follow(objectIn(responses)[200]));

  try {
    const paths = objectIn(context.root.paths);
    const parent = path.replace(/\/[^/]+\/?$/, "");
    const collection = follow(paths[parent] ?? paths[`${parent}/`]);
    const whole = [
      ...[pathItem.put, pathItem.post, collection.post].map(follow).flatMap(taken),
      ...[patch, follow(pathItem.get)].flatMap(given),
    ];
    return taken(patch).some((schema) => whole.some((other) => isSame(schema, other)));
  } catch (error) {
    if (error instanceof BrokenReference) return false;
    throw error;
  }
}

function isSame(one: unknown, other: unknown): boolean {
  const { $ref } = objectIn(one);
  return $ref === undefined ? isDeepStrictEqual(one, other) : $ref === objectIn(other).$ref;
}

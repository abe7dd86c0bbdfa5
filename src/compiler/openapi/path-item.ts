import { isObject, objectIn } from "../../formats/json/objects.ts";
import type { OperationIdentity } from "./api.ts";
import type { Context } from "./context.ts";
import { type Fields, textIn, textsIn } from "./fields.ts";
import { BrokenReference, type Located } from "./references.ts";
import { serverUrlOf } from "./server.ts";

const METHODS = new Set(["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"]);

/** An operation that has been found but not yet read. */
export interface FoundOperation extends OperationIdentity {
  located: Located;
  pathItem: Fields;
  /** The path item's server, or else the document's. */
  inheritedServerUrl: string | undefined;
}

export function findOperations(
  path: string,
  item: Located,
  serverUrl: string | undefined,
  context: Context,
): FoundOperation[] {
  // From the innermost, so that what stands beside a `$ref` wins.
  const links = context.references.chain(item).reverse();
  const pathItem = links.reduce<Fields>((inner, link) => ({ ...inner, ...link.value }), {});
  const inheritedServerUrl = links.reduce((inherited, link) => serverUrlOf(link, inherited), serverUrl);

  const byMethod = new Map<string, Located>();
  for (const { value, source, path: at } of links) {
    const add = (method: string, operation: unknown, ...keys: string[]): void => {
      if (isObject(operation))
        byMethod.set(method.toUpperCase(), { value: operation, source, path: [...at, ...keys] });
    };
    for (const [key, operation] of Object.entries(value)) {
      if (METHODS.has(key.toLowerCase())) add(key, operation, key);
    }
    for (const [key, operation] of Object.entries(objectIn(value.additionalOperations))) {
      add(key, operation, "additionalOperations", key);
    }
  }

  return Array.from(byMethod, ([method, written]) => {
    const located = followOperation(written, context);
    const { operationId, tags } = objectIn(located.value);
    const identity = {
      label: `${method} ${path}`,
      method,
      path,
      operationId: textIn(operationId),
      tags: textsIn(tags),
    };
    return { ...identity, located, pathItem, inheritedServerUrl };
  });
}

/** OpenAPI has no `$ref` to an operation, but documents that are split over files use it. */
function followOperation(written: Located, { references }: Context): Located {
  try {
    return { ...written, ...references.chain(written).at(-1), value: references.follow(written.value) };
  } catch (error) {
    // `readOperation` hits the same error later, and skips just this operation.
    if (error instanceof BrokenReference) return written;
    throw error;
  }
}

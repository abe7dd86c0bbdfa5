import { isObject } from "../../../src/formats/json/objects.ts";

// The oracle reads documents with its own few lines, so that it cannot share a mistake with the compiler.

export type Node = Record<string, unknown>;

export const nodeOf = (value: unknown): Node => (isObject(value) ? value : {});
export const nodesOf = (value: unknown): Node[] => (Array.isArray(value) ? value.map(nodeOf) : []);

/** The oracle cannot make valid arguments for this operation, which says nothing about Postern. */
export class NoArguments extends Error {}

const LONGEST_CHAIN = 20;

export function follow(document: Node, value: unknown): Node {
  let node = nodeOf(value);
  for (let hops = 0; typeof node.$ref === "string"; hops++) {
    const [file, ...keys] = decodeURIComponent(node.$ref).split("/");
    if (file !== "#" || hops > LONGEST_CHAIN) throw new NoArguments("a reference that is not followed");
    node = nodeOf(
      keys.reduce<unknown>(
        (parent, key) => (parent as Node | undefined)?.[key.replaceAll("~1", "/").replaceAll("~0", "~")],
        document,
      ),
    );
  }
  return node;
}

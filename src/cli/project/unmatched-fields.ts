import { compile } from "@jmespath-community/jmespath";
import { type Fields, textsIn } from "../../compiler/openapi/fields.ts";
import type { CompiledTool } from "../../compiler/types/compiled.ts";
import { isObject, listIn, objectIn, own } from "../../formats/json/objects.ts";
import { didYouMean } from "../../formats/text/nearest.ts";

type Expression = ReturnType<typeof compile>;

/** The schemas that may describe a value, as the document wrote them. Undefined where it could be anything. */
type Shape = unknown[] | undefined;

interface UnmatchedField {
  name: string;
  /** A sentence on what is there instead, or empty. */
  hint: string;
}

const saysNothing = (schema: Fields): boolean =>
  !["$ref", "allOf", "anyOf", "oneOf", "properties", "items"].some((keyword) => keyword in schema) &&
  (schema.type === undefined || textsIn(schema.type).includes("object"));

/** The fields that a tool's `select` reads and its operation's documented response lacks. */
export function unmatchedFields({ tool: { output }, result }: CompiledTool): UnmatchedField[] {
  const declared = output.select ? result?.() : undefined;
  if (!output.select || declared?.schema === undefined) return [];
  const unmatched = new Map<string, UnmatchedField>();

  /** With references, parts and branches laid side by side. */
  function expand(shape: Shape): Fields[] | undefined {
    if (!shape || shape.map(objectIn).some(saysNothing)) return undefined;
    const all = new Set(shape);
    for (const schema of all) {
      // A subtype may add fields.
      if (!isObject(schema) || (schema.discriminator && !schema.oneOf && !schema.anyOf)) return undefined;
      const branches = [...listIn(schema.anyOf), ...listIn(schema.oneOf)];
      if (typeof schema.$ref === "string") branches.push(declared?.resolve(schema.$ref));
      if (branches.map(objectIn).some(saysNothing)) return undefined;
      for (const each of [...branches, ...listIn(schema.allOf)]) all.add(each);
    }
    return [...all].map(objectIn);
  }

  function itemsOf(shape: Shape): Shape {
    const items = expand(shape)?.flatMap((schema) => schema.items ?? []);
    return items?.length ? items : undefined;
  }

  function listAt(node: Expression, shape: Shape): Shape {
    const list = visit(node, shape);
    const schemas = expand(list);
    if (schemas?.some(({ properties }) => properties) && !schemas.some(({ items }) => items))
      unmatched.set("[]", { name: "[]", hint: " It gives an object where select expects a list." });
    return itemsOf(list);
  }

  function fieldOf(shape: Shape, name: string): Shape {
    const schemas = expand(shape);
    if (!schemas) return undefined;
    const found = schemas.flatMap(({ properties }) => own(objectIn(properties), name) ?? []);
    if (found.length > 0) return found;
    const names = schemas.flatMap(({ properties }) => Object.keys(objectIn(properties)));
    const isList = schemas.some(({ items }) => items);
    const isOpen = schemas.some((schema) => schema.additionalProperties || schema.patternProperties);
    if (!isOpen && (names.length > 0 || isList))
      unmatched.set(name, {
        name,
        hint: isList ? ` It gives a list there: write [].${name}.` : didYouMean(name, names),
      });
    return undefined;
  }

  const listOf = (items: Shape): Shape => items && [{ items: { anyOf: items } }];

  function visit(node: Expression, shape: Shape): Shape {
    switch (node.type) {
      case "Identity":
      case "Current":
      case "Slice":
        return shape;
      case "Field":
        return fieldOf(shape, node.name);
      case "Index":
        return itemsOf(shape);
      case "Subexpression":
      case "IndexExpression":
      case "Pipe":
        return visit(node.right, visit(node.left, shape));
      case "Projection":
      case "FilterProjection": {
        const items = listAt(node.left, shape);
        if ("condition" in node) visit(node.condition, items);
        return listOf(visit(node.right, items));
      }
      case "Flatten": {
        const items = listAt(node.child, shape);
        return listOf(itemsOf(items) ?? items);
      }
      case "MultiSelectHash":
        for (const { value } of node.children) visit(value, shape);
        return undefined;
      case "Function":
      case "MultiSelectList": {
        // In `sort_by(list, &field)`, the reference reads the list's items.
        const [list] = node.children.map((child) => visit(child, shape)).filter(Boolean);
        for (const child of node.children)
          if (child.type === "ExpressionReference") visit(child.child, itemsOf(list));
        return node.type === "Function" && /^(?:sort_by|reverse)$/.test(node.name) ? list : undefined;
      }
      case "NotExpression":
        visit(node.child, shape);
        return undefined;
      default:
        if ("left" in node) visit(node.left, shape);
        if ("right" in node) visit(node.right, node.type === "ValueProjection" ? undefined : shape);
        return undefined;
    }
  }

  visit(compile(output.select), [declared.schema]);
  return [...unmatched.values()];
}

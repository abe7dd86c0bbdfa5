import { compile } from "@jmespath-community/jmespath";
import { type Flatten, withBranchFields } from "../../formats/json-schema/flatten.ts";
import type { Schema } from "../../formats/json-schema/schema.ts";
import { own } from "../../formats/json/objects.ts";

type Expression = ReturnType<typeof compile>;

/** The schema of what a JMESPath expression selects. Whatever it computes is unknown, which is `true`. */
export function selectedSchema(expression: string, response: Schema, flatten: Flatten): Schema {
  const itemsOf = (schema: Schema) => flatten(schema).items ?? true;

  function select(node: Expression, schema: Schema): Schema {
    switch (node.type) {
      case "Identity":
      case "Current":
      case "Slice":
        return schema;
      case "Field":
        return own(withBranchFields(schema, flatten).properties, node.name) ?? true;
      case "Index":
        return itemsOf(schema);
      case "Subexpression":
      case "IndexExpression":
      case "Pipe":
        return select(node.right, select(node.left, schema));
      case "Projection":
      case "FilterProjection": {
        const list = select(node.left, schema);
        // A slice is parsed as a projection, but that of a string is a string.
        if (
          node.type === "Projection" &&
          node.left.type === "IndexExpression" &&
          node.left.right.type === "Slice"
        ) {
          if (!flatten(list).items && node.right.type === "Identity") return true;
        }
        return { items: select(node.right, itemsOf(list)) };
      }
      case "Flatten": {
        const items = itemsOf(select(node.child, schema));
        return { items: flatten(items).items ?? items };
      }
      case "MultiSelectHash":
        return {
          properties: Object.fromEntries(
            node.children.map(({ name, value }) => [name, select(value, schema)]),
          ),
        };
      default:
        return true;
    }
  }

  return select(compile(expression), response);
}

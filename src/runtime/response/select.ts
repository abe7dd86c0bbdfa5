import { compile, type JSONValue } from "@jmespath-community/jmespath";
import { parseExact } from "../../formats/json/exact.ts";
import { isObject } from "../../formats/json/objects.ts";
import { ToolError } from "../core/tool-error.ts";
import { BoundedMap } from "../platform/bounded-map.ts";
import { ExactInterpreter, type Expression } from "./jmespath/interpreter.ts";
import type { JsonBody } from "./json-body.ts";

const QUOTED = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`((?:\\.|[^`\\])*)`/gs;
const PLACEHOLDER = "\0";

const expressions = new BoundedMap<string, Expression>(500);

/** The operator's JMESPath expression, applied to a response. */
export function select(expression: string, { value }: JsonBody): unknown {
  try {
    const tree = expressions.remember(expression, () => compileExactly(expression));
    // A new one each time, because an interpreter keeps the last value that it searched.
    return new ExactInterpreter().search(tree, value as JSONValue) ?? null;
  } catch {
    // The library's message may quote the response, and so what `select` was meant to leave out.
    throw new ToolError(
      "bad_response",
      "The API's response does not have the shape that this tool selects from.",
    );
  }
}

/** The library's parser rounds literals, so it is given placeholders for them. */
function compileExactly(expression: string): Expression {
  const literals = new Map<unknown, unknown>();
  const tree = compile(
    expression.replace(QUOTED, (quoted, json?: string) => {
      if (json === undefined) return quoted;
      const placeholder = PLACEHOLDER + literals.size;
      literals.set(placeholder, parseExact(json.replaceAll("\\`", "`")));
      return `\`${JSON.stringify(placeholder)}\``;
    }),
  );
  const restore = (node: unknown): void => {
    if (Array.isArray(node)) node.forEach(restore);
    else if (!isObject(node)) return;
    else if (node.type !== "Literal") restore(Object.values(node));
    else if (literals.has(node.value)) Object.assign(node, { value: literals.get(node.value) });
  };
  restore(tree);
  return tree;
}

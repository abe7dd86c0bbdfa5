import type { Operation, OperationParameter } from "./api.ts";
import { UnusableOperation } from "./context.ts";
import { withoutRouterNotation } from "./router-notation.ts";

type Target = Pick<Operation, "pathParts" | "fixedQuery" | "parameters">;

const EXPRESSION = /\{([^{}]+)\}/;
/** RFC 6570's `{?a,b}`, which documents converted from other formats keep. */
const QUERY_EXPRESSION = /\{[?&][^{}]*\}/g;
/** RFC 6570's `{+rest}` and the gateways' `{rest+}` and `{*rest}`, which all match several segments. */
const GREEDY = /^[+*]+|[+*]$/g;
/** OData's `Pubs('{name}')` and `search(q='{q}')`. */
const OPENS_LITERAL = /[(=,]'$/;

/** Reads a path with the parameters declared for it, which real documents often do not match. */
export function readPathTemplate(written: string, declared: OperationParameter[]): Target {
  const names = new Set(declared.filter((parameter) => parameter.in === "path").map(({ name }) => name));
  const [path = "", ...query] = withoutRouterNotation(written, names)
    .replace(QUERY_EXPRESSION, "")
    .replace(/#.*/s, "")
    .split("?");
  const inPath = new Map<string, OperationParameter>();

  // Splitting on a pattern with one group puts the expressions at the odd indexes.
  const pathParts = path
    .replace(/^(?=[^/])/, "/")
    .split(EXPRESSION)
    .flatMap((piece, index, pieces): Target["pathParts"] => {
      if (index % 2 === 0) return piece === "" ? [] : [encodeLiteral(piece)];
      const parameter = pathParameter(piece, declared);
      const isQuoted = OPENS_LITERAL.test(pieces[index - 1] ?? "") && pieces[index + 1]?.startsWith("'");
      inPath.set(parameter.name, isQuoted ? { ...parameter, isQuoted } : parameter);
      return [{ parameter: parameter.name }];
    });

  let others = declared.filter((parameter) => parameter.in !== "path");
  const fixedQuery: Target["fixedQuery"] = [];
  for (const [name, value] of new URLSearchParams(query.join("?"))) {
    const sameNamed = others.find((parameter) => parameter.in === "query" && parameter.name === name);
    const expression = EXPRESSION.exec(value);
    if (EXPRESSION.test(name) || (expression && expression[0] !== value)) {
      throw new UnusableOperation(
        `The path builds the query pair "${name}=${value}" from a template. Declare it as a query parameter.`,
      );
    }
    if (sameNamed && (expression || (value === "" && sameNamed.required))) continue;
    const filler = expression && declared.find((parameter) => parameter.name === expression[1]);
    others = others.filter((parameter) => parameter !== sameNamed && parameter !== filler);
    if (!expression) fixedQuery.push([name, value]);
    else others.push({ ...(filler ?? undeclared(name)), name, in: "query", style: "form" });
  }
  return { pathParts, fixedQuery, parameters: [...inPath.values(), ...others] };
}

function pathParameter(expression: string, declared: OperationParameter[]): OperationParameter {
  const bare = expression.replace(GREEDY, "");
  const named = (name: string) =>
    declared.find((parameter) => parameter.in === "path" && parameter.name === name);
  const parameter = named(expression) ?? named(bare) ?? undeclared(bare);
  return bare === expression ? parameter : { ...parameter, multiSegment: true };
}

function undeclared(name: string): OperationParameter {
  return { name, in: "path", required: true, style: "simple", explode: false, schema: { type: "string" } };
}

/** Escapes what a URL's path cannot hold, and leaves the document's own escapes alone. */
function encodeLiteral(text: string): string {
  return text.toWellFormed().replace(/[^\w.~!$&'()*+,;=:@/%[\]-]+|%(?![\da-f]{2})/gi, encodeURIComponent);
}

import { type Comment, type Node, parse, type Token, tokTypes } from "acorn";
import { didYouMean } from "../../../formats/text/nearest.ts";
import type { SourceNode } from "../../source/source-node.ts";

type ValuedToken = Token & { value?: unknown };

const TEMPLATE = /\{\{\s*(?:input|secrets|env|caller|request)\.[^{}]*\}\}/;

/** A script must parse as it was written, and each tool that it names outright must be one of `names`. */
export function checkScript(code: string, names: string[], node: SourceNode): void {
  const template = TEMPLATE.exec(code)?.[0];
  if (template)
    node.warn(`${template} is not filled in within a script, which reads its arguments from input.`);

  const tokens: ValuedToken[] = [];
  const comments: Comment[] = [];
  let program: Node;
  try {
    program = parse(`(async function () {${code}\n})`, {
      ecmaVersion: "latest",
      locations: true,
      onToken: tokens,
      onComment: comments,
    });
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number } };
    const line = Math.min(loc?.line ?? 1, code.trimEnd().split("\n").length);
    node.error(`Line ${line} of the script has a syntax error: ${message.replace(/ \(\d+:\d+\)$/, "")}.`);
    return;
  }

  if (comments.some(({ type, value }) => type === "Line" && node.source.isFolded(`//${value}`)))
    node.error(`YAML joins this script's lines, so a // comment hides the code after it. Write "script: |".`);
  else if (!hasOwnReturn(program))
    node.warn(
      "The script has no return outside its own functions, so it gives no result. It is the body of a function.",
    );
  checkCalledNames(tokens, names, node);
}

/** `depth` counts the functions around `ast`, of which the script itself is the first. */
function hasOwnReturn(ast: unknown, depth = 0): boolean {
  if (typeof ast !== "object" || ast === null || depth > 1) return false;
  const { type = "" } = ast as Partial<Node>;
  if (type === "ReturnStatement") return true;
  return Object.values(ast).some((child) =>
    hasOwnReturn(child, type.includes("Function") ? depth + 1 : depth),
  );
}

function checkCalledNames(tokens: ValuedToken[], names: string[], node: SourceNode): void {
  for (const [index, { type, value, loc }] of tokens.entries()) {
    if (type !== tokTypes.name || (value !== "call" && value !== "all")) continue;
    const [before, open, name, after] = [-1, 1, 2, 3].map((offset) => tokens[index + offset]);
    const isNamed =
      before?.type !== tokTypes.dot &&
      open?.type === tokTypes.parenL &&
      name?.type === tokTypes.string &&
      (after?.type === tokTypes.comma || after?.type === tokTypes.parenR);
    const called = String(name?.value);
    if (isNamed && !names.includes(called))
      node.error(
        `Line ${loc?.start.line} of the script calls "${called}", which is not in uses.${didYouMean(called, names)}`,
      );
  }
}

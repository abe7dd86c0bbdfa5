import { parse, type Token, tokTypes } from "acorn";
import { didYouMean } from "../../../formats/text/nearest.ts";
import type { SourceNode } from "../../source/source-node.ts";

/** A script must parse, and each tool that it names outright must be one of `names`. */
export function checkScript(code: string, names: string[], node: SourceNode): void {
  const tokens: (Token & { value?: unknown })[] = [];
  try {
    parse(`(async function () {${code}\n})`, { ecmaVersion: "latest", locations: true, onToken: tokens });
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number } };
    const line = Math.min(loc?.line ?? 1, code.trimEnd().split("\n").length);
    node.error(`Line ${line} of the script has a syntax error: ${message.replace(/ \(\d+:\d+\)$/, "")}.`);
    return;
  }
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

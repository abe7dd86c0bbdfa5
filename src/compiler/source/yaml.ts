import {
  constructFromEvents,
  CORE_SCHEMA,
  defineScalarTag,
  type Event,
  floatCoreTag,
  intCoreTag,
  mergeTag,
  parseEvents,
  type ScalarTagDefinition,
  YAMLException,
} from "js-yaml";
import { CST, Lexer } from "yaml";
import { isUnsafeInteger } from "../../formats/json/numbers.ts";
import { Positions } from "./positions.ts";
import { MAX_DEPTH, type Parsed, SyntaxFault, TOO_DEEP } from "./syntax.ts";
import { UNQUOTED_TEMPLATE, walkEvents } from "./yaml-events.ts";

/** `01234` is octal in YAML 1.1 and 1234 in YAML 1.2, and is mostly meant as neither. */
const ZERO_PADDED = /^[-+]?0\d+$/;

/** A number tag that leaves as text whatever JSON or JavaScript would turn into something else. */
function exact(tag: ScalarTagDefinition<number>): ScalarTagDefinition {
  return defineScalarTag<unknown>(tag.tagName, {
    ...tag,
    resolve(written, isExplicit, tagName) {
      const value = tag.resolve(written, isExplicit, tagName);
      if (typeof value !== "number") return value;
      if (ZERO_PADDED.test(written) || !Number.isFinite(value)) return written;
      if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
      // The integer tag also reads `0x…` and `0o…`.
      const digits = tag === intCoreTag ? BigInt(written).toString() : written.replace(/^\+/, "");
      return isUnsafeInteger(digits) ? digits : value;
    },
  });
}

const SCHEMA = CORE_SCHEMA.withTags(mergeTag, exact(intCoreTag), exact(floatCoreTag));

const eventsOf = (text: string): Event[] => parseEvents(text, { maxDepth: MAX_DEPTH + 2 });

export function parseYaml(text: string): Parsed {
  try {
    return parseStrictly(text);
  } catch (error) {
    const mayBeBracket = error instanceof SyntaxFault && error.message.includes("deficient indentation");
    if (mayBeBracket) return parseStrictly(indentClosingBrackets(text));
    throw error;
  }
}

function parseStrictly(text: string): Parsed {
  try {
    const events = eventsOf(text);
    walkEvents(text, events);
    // Merges need no limit of their own: `walkEvents` has bounded what aliases stand for.
    const documents = constructFromEvents(events, { source: text, schema: SCHEMA, maxTotalMergeKeys: -1 });
    return { data: documents.find((document) => document !== null), positions: () => positionsOf(text) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new SyntaxFault(text, error.mark?.position ?? 0, explain(error));
  }
}

const LONGEST_EXAMINED = 500;

/**
 * Mistakes that the parser's message does not explain. Each pattern is tried on the faulty line and the one
 * above.
 */
const COMMON_MISTAKES: [sign: RegExp, advice: string][] = [
  [/^```/m, "Remove the Markdown fence (```) around the text."],
  [/:\u00a0|^ *\u00a0/m, "Replace the no-break spaces near here with plain ones."],
  [/(^|\n)[^"'\n]*\{\{.*$/, UNQUOTED_TEMPLATE],
  [/(: +[*@`%]|: [^"'[{\n]*: ).*$/, 'Put text in quotes if it holds ": " or starts with *, @, ` or %.'],
];

function explain({ reason, mark }: YAMLException): string {
  if (reason.includes("maxDepth")) return TOO_DEEP;
  const lines = mark?.buffer.split(/\r\n?|\n/, mark.line + 1).slice(-2) ?? [];
  const near = lines.map((line) => line.slice(0, LONGEST_EXAMINED)).join("\n");
  const advice = COMMON_MISTAKES.find(([sign]) => sign.test(near))?.[1];
  return advice ? `Invalid YAML: ${reason}. ${advice}` : `Invalid YAML: ${reason}.`;
}

function positionsOf(text: string): Positions {
  const positions = new Positions(text);
  walkEvents(text, eventsOf(text), positions);
  return positions;
}

/** People align a closing bracket with its key. Most parsers allow that, but YAML and js-yaml do not. */
function indentClosingBrackets(text: string): string {
  const markers = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];
  const tokens = new Lexer().lex(text).filter((token) => !markers.includes(token));
  return Array.from(tokens, (token) => (token === "]" || token === "}" ? ` ${token}` : token)).join("");
}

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
import { Outline } from "./outline.ts";
import { MAX_DEPTH, type Parsed, SyntaxFault, TOO_DEEP } from "./syntax.ts";
import { UNQUOTED_TEMPLATE, walkEvents } from "./yaml-events.ts";

/** `01234` is octal in YAML 1.1 and 1234 in YAML 1.2, and is mostly meant as neither. */
const ZERO_PADDED = /^[-+]?0\d+$/;
const DIGITS = /^[-+]?\d+$/;

/** A number tag that leaves as text whatever JSON or JavaScript would turn into something else. */
function exact(tag: ScalarTagDefinition<number>): ScalarTagDefinition {
  return defineScalarTag<unknown>(tag.tagName, {
    ...tag,
    resolve(written, isExplicit, tagName) {
      const value = tag.resolve(written, isExplicit, tagName);
      if (typeof value !== "number") return value;
      if (ZERO_PADDED.test(written) || !Number.isFinite(value)) return written;
      const isInteger = tag === intCoreTag || DIGITS.test(written);
      return isInteger && !Number.isSafeInteger(value) ? BigInt(written).toString() : value;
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
    return { data: documents.find((document) => document !== null), outline: () => outlineOf(text) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new SyntaxFault(text, error.mark?.position ?? 0, explain(error));
  }
}

function explain({ reason, mark }: YAMLException): string {
  if (reason.includes("maxDepth")) return TOO_DEEP;
  const line = mark?.buffer.slice(mark.position - mark.column).match(/.*/)?.[0] ?? "";
  if (/^[^"']*\{\{/.test(line)) return UNQUOTED_TEMPLATE;
  const needsQuotes = /: +[*@`%]|: [^"'[{]*: /.test(line);
  const advice = needsQuotes ? ' Put text in quotes if it holds ": " or starts with *, @, ` or %.' : "";
  return `Invalid YAML: ${reason}.${advice}`;
}

function outlineOf(text: string): Outline {
  const outline = new Outline(text);
  walkEvents(text, eventsOf(text), outline);
  return outline;
}

/** People align a closing bracket with its key. Most parsers allow that, but YAML and js-yaml do not. */
function indentClosingBrackets(text: string): string {
  const markers = [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR];
  const tokens = new Lexer().lex(text).filter((token) => !markers.includes(token));
  return Array.from(tokens, (token) => (token === "]" || token === "}" ? ` ${token}` : token)).join("");
}

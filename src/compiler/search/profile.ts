import type { Flatten } from "../../formats/json-schema/flatten.ts";
import { firstSentence, plainText } from "../../formats/text/prose.ts";
import {
  type Action,
  isPlainCommand,
  ownVerbTerm,
  verbTerm,
  verbOf,
} from "../../discovery/search/actions.ts";
import { joinedWordsOf, wordsOf } from "../../discovery/search/words.ts";
import type { Tool } from "../../catalog/tool.ts";
import type { CompiledTool } from "../types/compiled.ts";
import { argumentsOf } from "./arguments.ts";
import { remember } from "./remember.ts";
import { Vocabulary } from "./vocabulary.ts";

const LONGEST_READ = 2400;
const LONGEST_INDEXED = 600;
const LONGEST_SUMMARY = 160;
const LONGEST_ARGUMENT_DESCRIPTION = 200;
const MOST_VALUES = 40;
const EMPTY_SEGMENT = /^(?:apis?|rest|json|xml)$/i;

/** A tool's terms, by the field that they come from. */
export interface Fields {
  keywords: string[];
  /** Plain verbs, which the other fields leave out, and a verb such as "refund" that a write's name or summary opens with. */
  verbs: string[];
  summary: string[];
  /** The last segment of the path that says something; without a path, the name. */
  subject: string[];
  /** The segments before it. */
  path: string[];
  /** Mixed-case words of the prose and tags, unsplit: "paypal" for "PayPal". */
  joined: string[];
  name: string[];
  tags: string[];
  description: string[];
  argumentNames: string[];
  argumentValues: string[];
  argumentProse: string[];
}

/** What search knows of a tool. */
export interface Profile {
  tool: Tool;
  summary: string;
  action: Action;
  deprecated: boolean;
  fields: Fields;
  /** Other spellings of a subject of several words: run together, and as initials. */
  aliases: string[];
}

export function profilesOf(tools: CompiledTool[], flatten: Flatten): Profile[] {
  const plainTexts = new Map<string, string>();
  const plain = (text = "") => remember(plainTexts, text, indexedPart);
  const vocabulary = new Vocabulary(
    tools.flatMap(({ tool, summary }) => [plain(summary), plain(tool.description)]),
  );
  const termsOf = (words: string[]) => words.map((word) => vocabulary.term(word));

  return tools.map(({ tool, summary: given, operationId = tool.name, tags, keywords }) => {
    const verbs = new Set<string>();
    const withoutVerb = (words: string[], at: number) => {
      const verb = verbOf(words[at] ?? "");
      if (!verb?.plain) return words;
      verbs.add(verbTerm(verb));
      return words.toSpliced(at, 1);
    };
    const proseTerms = (text: string) => termsOf(withoutVerb(vocabulary.words(asCommand(text)), 0));
    const identifierWords = (text: string) => {
      const words = vocabulary.identifierWords(text);
      return withoutVerb(words, words.findIndex(isPlainCommand));
    };

    const description = plain(tool.description);
    const summary = firstSentence((given || tool.description).slice(0, LONGEST_READ), LONGEST_SUMMARY);
    const path = tool.operation?.replace(/^\S+ /, "") ?? "";
    const segments = path
      .replace(/\{[^{}]*\}/g, "")
      .split(/[/.:#=]/)
      .filter((segment) => !EMPTY_SEGMENT.test(segment))
      .map(identifierWords)
      .filter((words) => words.length > 0);
    // `/runs/filter` is about runs.
    const endsInListVerb = segments.length > 1 && /\/(?:filter|search|query)\/?$/.test(path);
    const subject = segments.splice(endsInListVerb ? -2 : -1, 1)[0] ?? identifierWords(operationId);
    for (const text of tool.annotations.readOnlyHint ? [] : [summary, operationId]) {
      const term = ownVerbTerm(wordsOf(text)[0]);
      if (term) verbs.add(term);
    }
    const args = argumentsOf(tool.input, flatten);
    const fields = {
      keywords: vocabulary.terms([...keywords, tool.title === given ? "" : tool.title].join(" ")),
      summary: summary === "" || summary === tool.operation ? termsOf(subject) : proseTerms(summary),
      subject: termsOf(subject),
      path: termsOf(segments.flat()),
      joined: termsOf(joinedWordsOf([summary, description, ...tags].join(" "))),
      name: termsOf([operationId, tool.name].flatMap(identifierWords)),
      tags: termsOf(tags.flatMap((tag) => vocabulary.identifierWords(tag))),
      description: proseTerms(description),
      argumentNames: args.flatMap(({ name }) => vocabulary.terms(name)),
      argumentValues: args.flatMap(({ values }) => vocabulary.terms(values.slice(0, MOST_VALUES).join(" "))),
      argumentProse: args.flatMap(({ description }) =>
        vocabulary.terms(plain(description).slice(0, LONGEST_ARGUMENT_DESCRIPTION)),
      ),
    };
    return {
      tool,
      summary,
      action: actionOf(tool, path, summary, operationId),
      deprecated: /\bdeprecated\b|\(legacy\)/i.test(`${summary} ${description.slice(0, 200)}`),
      fields: { ...fields, verbs: [...verbs] },
      aliases: subject.length > 1 ? termsOf([subject.join(""), subject.map((word) => word[0]).join("")]) : [],
    };
  });
}

function indexedPart(prose: string): string {
  return plainText(prose.slice(0, LONGEST_READ))
    .replace(/\]\([^()]*\)|https?:\/\/\S+/g, "")
    .slice(0, LONGEST_INDEXED);
}

/** An opening "Returns" means "get". Anywhere else it may be a noun, as in a shop's returns. */
const asCommand = (prose: string): string => prose.replace(/^returns?\b/i, "get");

/** The hint says whether it reads. The method says most of the rest, but many APIs do everything by POST. */
function actionOf({ annotations, request }: Tool, path: string, summary: string, name: string): Action {
  const [first = "", second] = wordsOf(asCommand(summary));
  const named = wordsOf(name).find(isPlainCommand) ?? "";
  const said = (verbOf(first, second) ?? verbOf(named))?.action;
  const isOne = /\}(?:\.\w+)?\/?$/.test(path);
  const isMany = /s(?:\.\w+)?\/?$/.test(path);
  const method = request?.method;
  const isSafeMethod = method === "GET" || method === "HEAD";
  // A read by POST ends in a verb, as `/runs/filter` does, so its summary tells whether it gives many.
  const givesMany = isMany || second === "all" || (!isSafeMethod && /[^su]s\.?$/.test(summary));
  if (annotations.readOnlyHint) return said === "list" || givesMany ? "list" : "get";
  if (isSafeMethod) return said && said !== "list" && said !== "get" ? said : "act";
  if (method === "DELETE") return "delete";
  if (method === "PATCH") return "update";
  if (method === "PUT") return said === "update" || said === "delete" ? said : "put";
  if (said === "get" && givesMany) return "list";
  return said ?? (isOne ? "update" : isMany ? "create" : "act");
}

import { setOf, wordsOf } from "../../discovery/search/words.ts";
import { ACTING_VERBS } from "./words.ts";

/** What a request is called. A hand-written tool's name stands for the `operationId`. */
export interface Naming {
  method: string;
  /** With `{parameters}`, and any query that is always sent. */
  path: string;
  operationId?: string;
  summary?: string;
  description?: string;
}

/** A request's names, as lower-case words. */
export interface Phrases {
  /** The summary, or else the description. Its verb is a command: "delete" for "Deletes". */
  prose: string[];
  id: string[];
  /** What follows the id's group, as in `Jobs_Cancel` and `jobs.cancel`. */
  idEnd: string[];
  /** The last segment that is no parameter, or the command in `?action=delete`. */
  pathEnd: string[];
  /** The path names a procedure, as `/chat.update` and `?action=update` do. */
  isProcedure: boolean;
  endsInParameter: boolean;
}

const LONGEST_READ = 300;
const SPLIT_WORDS = /\b(?:(?:log|sign) out|log off|power off|shut down|roll back|add ons?)\b/g;
const ADVERBS = setOf("bulk batch force manually permanently immediately deprecated do");
const FORMAT_SUFFIX = /\.(?:json|xml|php|aspx?|do|cgi|html?|\{\w+\})$/i;
const COMMAND = /[?#&](?:action|method|cmd|command|op|do)=([^&{]+)/i;

function words(text: string): string[] {
  const spaced = wordsOf(text.slice(0, LONGEST_READ)).join(" ");
  const joined = spaced.replace(SPLIT_WORDS, (word) => word.replace(" ", ""));
  return joined.split(" ").filter((word) => word && !ADVERBS.has(word));
}

/** "Deletes" as "delete", and "refunds" as "refund". */
export const withoutS = (word: string): string =>
  word.replace(/ies$/, "y").replace(/(?<=ch|sh)es$|(?<=\w\w[^s])s$/, "");

export function phrasesOf({ method, path, operationId = "", summary, description = "" }: Naming): Phrases {
  const command = COMMAND.exec(path)?.[1];
  const segments = (path.split(/[?#]/)[0] ?? "")
    .replace(FORMAT_SUFFIX, "")
    .split("/")
    .filter(Boolean)
    .map((segment) => segment.replace(/\{[^{}]*\}/g, ""));
  const last = segments.findLastIndex((segment) => /[a-z]/i.test(segment));
  const parts = (command ?? segments[last] ?? "").split(/[.:]/);
  const pathEnd = words(parts.at(-1) ?? "");

  // Generators make `getLogout` of `GET /logout`, and that "get" says nothing.
  const inPath = new Set([...words(path), "by"]);
  const ownWords = (text: string) => {
    const all = words(text);
    const [first, ...rest] = all;
    const final = rest.at(-1) ?? "";
    const repeatsPath =
      rest.every((word) => inPath.has(word)) || (ACTING_VERBS.has(final) && pathEnd.join() === final);
    return first === method.toLowerCase() && repeatsPath ? [] : all;
  };
  const idText = operationId.slice(0, LONGEST_READ).replace(/Using[A-Z]+(?:_\d+)?$/, "");
  const id = ownWords(idText);
  const [opening, ...rest] = words((summary ?? description).slice(0, LONGEST_READ).replace(/<[^<>]*>/g, " "));
  const isLabel = /^[A-Z]+ \//.test(summary ?? "") || (summary === operationId && id.length === 0);
  return {
    // "Refunds" is a thing, and "Refunds a charge" is not.
    prose: opening === undefined || isLabel ? [] : [rest.length > 0 ? withoutS(opening) : opening, ...rest],
    id,
    idEnd: id.length > 0 ? words(idText.split(/[./]|_(?=[A-Z])/).at(-1) ?? "") : [],
    pathEnd,
    isProcedure: command !== undefined || parts.length > 1,
    endsInParameter: command === undefined && last < segments.length - 1,
  };
}

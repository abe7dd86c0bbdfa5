import { type Action, plainVerbTerm, verbOf } from "../../catalog/search/actions.ts";
import { isFiller, setOf, termOf, wordsOf } from "../../catalog/search/words.ts";

const MOST_TERMS = 16;
const WEIGHT = { plainVerb: 0.6, setting: 0.8, undone: 0.8, slight: 0.6 };
const SLIGHT_WORDS = setOf("my me mine myself new");

/** `read` is a question; `things` and `thing` have no verb that we know. */
export type Intent = Action | "read" | "things" | "thing";

export interface QueryTerm {
  term: string;
  weight: number;
  /** The terms that may form a phrase with it. */
  followers: string[];
  /** A plain verb: it favours some of the tools that other terms found, and finds none itself. */
  onlyFavours?: boolean;
}

const QUESTION_WORDS = setOf(
  "who whose what which when where why how is are was were did does do has have am",
);
const PREPOSITIONS = setOf("in on for from to of with by at as into when that about across inside");
const DETERMINERS = setOf("a an the my our this these all some someone it");
/** These belong to the verb even at a distance: "turn the alarm off". */
const PARTICLES = setOf("up down out off back over");

/** Ways of asking that consist of filler, with the words that they amount to. */
const IDIOMS: [string, string][] = [
  ["how do i", ""],
  ["how can i", ""],
  ["how to", ""],
  ["can you", ""],
  ["i d like to", ""],
  ["i would like to", ""],
  ["tool to", ""],
  ["show me", "show"],
  ["tell me", "show"],
  ["give me", "show"],
  ["who am i", "what whoami"],
  ["am i", "am my"],
  ["how many", "how count"],
  ["how much", "how amount"],
  ["at once", "bulk"],
  ["who", "who someone"],
];

export function parseQuery(query: string): { intent: Intent; terms: QueryTerm[] } {
  let text = ` ${wordsOf(query).join(" ")} `.replace(/^ get (?=\w+ed (?:when|for|about|if|of) )/, " be ");
  for (const [idiom, meaning] of IDIOMS) text = text.replace(` ${idiom} `, ` ${meaning} `);
  const words = text.split(" ").filter(Boolean);
  const verbAt = placeOfVerb(words);
  const undone = undoneBy(words, verbAt);

  const terms = new Map<string, QueryTerm>();
  if (undone) terms.set(undone, { term: termOf(undone), weight: WEIGHT.undone, followers: [] });
  const repeated = verbOf(words[verbAt] ?? "") ? undefined : /^re(\w{4,})$/.exec(words[verbAt] ?? "")?.[1];
  if (repeated) terms.set(repeated, { term: termOf(repeated), weight: WEIGHT.undone, followers: [] });
  let weight = 1;
  for (const [at, word] of words.entries()) {
    // What follows a preposition is mostly the setting: "add a label to an issue" is about labels.
    if (PREPOSITIONS.has(word) && terms.size > 1) weight = WEIGHT.setting;
    if (isFiller(word) || terms.has(word) || terms.size === MOST_TERMS) continue;
    const later = words.slice(at + 1);
    const partners = [later[0], later.find((next) => !isFiller(next))];
    if (at === verbAt) partners.push(later.find((next) => PARTICLES.has(next)));
    const followers = [...new Set(partners)].filter((next) => next !== undefined).map(termOf);
    const verb = verbOf(word, later[0]);
    if (at === verbAt && verb?.plain && verb.word === word) {
      const term = plainVerbTerm(verb);
      terms.set(term, { term, weight: WEIGHT.plainVerb, followers: [], onlyFavours: true });
    } else {
      terms.set(word, {
        term: termOf(word),
        weight: SLIGHT_WORDS.has(word) ? WEIGHT.slight : weight,
        followers,
      });
    }
  }
  return { intent: undone ? "delete" : intentOf(words, verbAt), terms: [...terms.values()] };
}

/** The first word that says something, except in a question and in the likes of "order list". */
function placeOfVerb(words: string[]): number {
  if (QUESTION_WORDS.has(words[0] ?? "")) return -1;
  const first = words.findIndex((word) => !isFiller(word) && (!word.endsWith("ly") || verbOf(word)));
  if (
    !verbOf(words[first] ?? "") &&
    verbOf(words[first + 1] ?? "") &&
    DETERMINERS.has(words[first + 2] ?? "")
  )
    return first + 1;
  const last = verbOf(words.at(-1) ?? "");
  const isTrailing = last?.plain && last.word === words.at(-1) && !words.some(isFiller);
  return isTrailing && !verbOf(words[first] ?? "")?.plain ? words.length - 1 : first;
}

/** "Unpin" and "stop following" ask to delete what pinning and following made. */
function undoneBy(words: string[], verbAt: number): string | undefined {
  const [verb = "", next = ""] = [words[verbAt], words[verbAt + 1]];
  if (verb === "stop" && next.endsWith("ing") && DETERMINERS.has(words[verbAt + 2] ?? "")) return next;
  const base = verb.slice(2);
  const isVerb = DETERMINERS.has(next) || verbOf(base)?.plain === false;
  return verb.startsWith("un") && isVerb ? base : undefined;
}

function intentOf(words: string[], verbAt: number): Intent {
  if (verbAt < 0) return "read";
  const [word = "", next = "", third = ""] = words.slice(verbAt);
  const end = words.findIndex((word, at) => at > verbAt + 1 && PREPOSITIONS.has(word));
  const wantsMany = isPlural(words.at(end < 0 ? -1 : end - 1) ?? "");
  const verb = isPlural(word) && !DETERMINERS.has(next) ? undefined : verbOf(word, next);
  if (verb?.action === "get") return wantsMany ? "list" : "get";
  if (verb) return verb.action === "list" && !verb.plain ? "read" : verb.action;
  // An unknown word before an article is a verb, and the verbs for reading are few and known.
  if (DETERMINERS.has(PARTICLES.has(next) ? third : next)) return "act";
  return wantsMany ? "things" : "thing";
}

const isPlural = (word: string): boolean => /[^su]s$/.test(word);

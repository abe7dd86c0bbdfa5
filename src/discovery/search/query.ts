import { ownVerbTerm, verbTerm, verbOf } from "./actions.ts";
import { isFiller, joinedWordsOf, setOf, termOf, wordsOf } from "./words.ts";
import { commandOf, type Intent, PARTICLES, PREPOSITIONS } from "./intent.ts";

const MOST_TERMS = 16;
const WEIGHT = { context: 0.8, innerVerb: 0.8, plainVerb: 0.6, weak: 0.6 };
const WEAK_WORDS = setOf("my me mine myself new");

export interface QueryTerm {
  term: string;
  weight: number;
  /** The terms that may form a phrase with it. */
  followers: string[];
  /** True for a plain verb, which raises the score of tools that other terms found, and finds none itself. */
  onlyBoosts?: boolean;
}

/** Phrases that are rewritten before a query is parsed. */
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
  ["get notified", "be notified"],
  ["at once", "bulk"],
  ["who", "who someone"],
];

export interface Query {
  intent: Intent;
  terms: QueryTerm[];
  /** The term of a verb that a tool may be named for. */
  ownVerb?: string;
}

export function parseQuery(query: string): Query {
  let text = ` ${wordsOf(query).join(" ")} `;
  for (const [idiom, meaning] of IDIOMS) text = text.replace(` ${idiom} `, ` ${meaning} `);
  const words = text.split(" ").filter(Boolean);
  const { intent, verbAt, innerVerb } = commandOf(words);

  const terms = new Map<string, QueryTerm>();
  const add = (term: string, weight: number, followers: string[] = [], onlyBoosts = false) => {
    if (!terms.has(term) && terms.size < MOST_TERMS) terms.set(term, { term, weight, followers, onlyBoosts });
  };
  let weight = 1;
  for (const [at, word] of words.entries()) {
    if (terms.size === MOST_TERMS) break;
    // What follows a preposition is mostly context: "add a label to an issue" is about labels.
    if (PREPOSITIONS.has(word) && terms.size > 1) weight = WEIGHT.context;
    if (isFiller(word)) continue;
    const later = words.slice(at + 1);
    const verb = at === verbAt ? verbOf(word, later[0]) : undefined;
    if (verb?.plain && verb.word === word) add(verbTerm(verb), WEIGHT.plainVerb, [], true);
    else add(termOf(word), WEAK_WORDS.has(word) ? WEIGHT.weak : weight, followersIn(later, at === verbAt));
  }
  if (innerVerb) add(termOf(innerVerb), WEIGHT.innerVerb);
  for (const word of joinedWordsOf(query)) add(termOf(word), WEIGHT.weak);
  return { intent, terms: [...terms.values()], ownVerb: ownVerbTerm(words[verbAt]) };
}

function followersIn(later: string[], followVerb: boolean): string[] {
  const particle = followVerb ? later.find((word) => PARTICLES.has(word)) : undefined;
  const words = new Set([later[0], later.find((word) => !isFiller(word)), particle]);
  return [...words].filter((word) => word !== undefined).map(termOf);
}

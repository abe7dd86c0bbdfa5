import { termOf } from "../../discovery/search/words.ts";
import type { ToolScores, TermStatistics } from "./score.ts";
import { remember } from "./remember.ts";
import { NEAR_MEANING, SAME_MEANING } from "./thesaurus.ts";

interface Relation {
  /** A tool must have all of them. */
  terms: string[];
  same: boolean;
}

/** Endings that the stemmer leaves on: watch and watcher, assign and assignee, member and membership. */
const DERIVED = /^([a-z]{4,}?)(?:er|or|e|ship|ion)$/;
const NOT_DERIVED = new Set(["customer", "container", "manager", "writer", "production", "server", "header"]);

const SAME_WORTH = 0.9;
const NEAR_WORTH = 0.8;
/** If the API uses the query's word itself, its near synonyms lose up to this share of their score. */
const MAX_DISCOUNT = 0.4;

/** Adds synonyms to the scores, so that a term also finds the tools that match its synonyms. */
export function withRelated({ scores: literal, frequency, rarity }: TermStatistics): Map<string, ToolScores> {
  const all = new Map(literal);
  for (const [key, relations] of relationsOf(frequency.keys())) {
    const scores: ToolScores = new Map(literal.get(key));
    const count = frequency.get(key) ?? 0;
    const nearWorth = NEAR_WORTH * (1 - (MAX_DISCOUNT * count) / (count + 3));
    for (const { terms, same } of relations) {
      const [first = ""] = terms;
      // A rare synonym must not outscore the word that was asked for.
      const factor = same ? SAME_WORTH : nearWorth * Math.min(1, rarity(key) / rarity(first));
      for (const tool of literal.get(first)?.keys() ?? []) {
        const weakest = Math.min(...terms.map((term) => literal.get(term)?.get(tool) ?? 0));
        const worth = (factor * weakest * (1 + terms.length)) / 2;
        if (worth > (scores.get(tool) ?? 0)) scores.set(tool, worth);
      }
    }
    if (scores.size > 0) all.set(key, scores);
  }
  return all;
}

/** What else to look for, by a term of a query or a pair of them. `known` are the server's own terms. */
function relationsOf(known: Iterable<string>): Map<string, Relation[]> {
  const relations = new Map<string, Relation[]>();
  const relate = (from: string[], terms: string[], same: boolean) => {
    if (from.join() !== terms.join()) remember(relations, from.join(" "), () => []).push({ terms, same });
  };
  for (const thesaurus of [SAME_MEANING, NEAR_MEANING]) {
    for (const entry of thesaurus.trim().split(/[\n;]/)) {
      const [sources = [], targets = sources] = entry.split(">").map(phrasesOf);
      for (const from of sources) for (const to of targets) relate(from, to, thesaurus === SAME_MEANING);
    }
  }
  for (const term of known) {
    const base = NOT_DERIVED.has(term) ? undefined : DERIVED.exec(term)?.[1];
    if (base === undefined) continue;
    relate([base], [term], false);
    relate([term], [base], false);
  }
  return relations;
}

function phrasesOf(list: string): string[][] {
  const phrases = list.trim().split(/\s+/);
  return phrases.map((phrase) => (phrase.startsWith("!") ? [phrase] : phrase.split("-").map(termOf)));
}

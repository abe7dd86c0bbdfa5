import type { Fields, Profile } from "./profile.ts";
import { remember } from "./remember.ts";

/** The weight of each field, from 0 to 1. */
const STRENGTH: Record<keyof Fields, number> = {
  keywords: 1,
  summary: 0.7,
  subject: 0.7,
  path: 0.5,
  verbs: 0.5,
  argumentValues: 0.44,
  joined: 0.6,
  name: 0.4,
  tags: 0.3,
  description: 0.3,
  argumentNames: 0.3,
  argumentProse: 0.18,
};
/** In a field with more terms than this, each counts for less. */
const USUAL_LENGTH = { summary: 6, other: 40 };
/** The bonus for a query that matches the whole summary. Matching the whole path earns it again. */
const COVERAGE_SCORE = 2.5;
const PHRASE_WORTH = 0.2;
const ALIAS_WORTH = 0.7;
/** Terms below this strength make up most of an index, so a huge API keeps only the best of them. */
const WEAK_TERMS = { below: 0.45, most: 400_000 };

/** Scores by tool number. */
export type ToolScores = Map<number, number>;

export interface TermStatistics {
  /** By a term, or by two with a space between. */
  scores: Map<string, ToolScores>;
  /** How many tools have a term, each counted by the term's strength in it. */
  frequency: Map<string, number>;
  rarity: (term: string) => number;
}

/** Scores each term for each tool that has it, before synonyms are added. */
export function scoresOf(profiles: Profile[]): TermStatistics {
  const strengths = profiles.map(({ fields }) => strengthsOf(fields));
  const frequency = new Map<string, number>();
  for (const ofTool of strengths) {
    for (const [term, strength] of ofTool) frequency.set(term, (frequency.get(term) ?? 0) + strength);
  }
  const rarity = (term: string) => 1 + Math.log(1 + profiles.length / (1 + (frequency.get(term) ?? 0)));
  const maxWeak = Math.floor(WEAK_TERMS.most / profiles.length);

  const scores = new Map<string, ToolScores>();
  profiles.forEach((profile, tool) => {
    for (const [key, worth] of worthOf(profile, strengths[tool] ?? new Map(), rarity, maxWeak)) {
      remember(scores, key, (): ToolScores => new Map()).set(tool, worth);
    }
  });
  return { scores, frequency, rarity };
}

/**
 * Each term's strength, from 0 to 1. Fields combine like independent probabilities, so each further one adds
 * less.
 */
function strengthsOf(fields: Fields): Map<string, number> {
  const strengths = new Map<string, number>();
  for (const field of Object.keys(STRENGTH) as (keyof Fields)[]) {
    const terms = new Set(fields[field]);
    const usual = field === "summary" ? USUAL_LENGTH.summary : USUAL_LENGTH.other;
    const strength = STRENGTH[field] * Math.min(1, Math.sqrt(usual / terms.size));
    for (const term of terms) strengths.set(term, 1 - (1 - strength) * (1 - (strengths.get(term) ?? 0)));
  }
  return strengths;
}

function worthOf(
  { fields, aliases }: Profile,
  strengths: Map<string, number>,
  rarity: TermStatistics["rarity"],
  maxWeak: number,
): Map<string, number> {
  const worth = new Map<string, number>();
  const of = (term: string) => worth.get(term) ?? 0;
  for (const [term, strength] of strengths) worth.set(term, strength * rarity(term));

  // Coverage is what puts "Create an issue" before "Create a reaction for an issue comment".
  const weighted = (terms: string[], weight: number) =>
    terms.map((term) => [term, weight * rarity(term)] as const);
  const path = [...weighted(fields.path, 0.5), ...weighted(fields.subject, 1)];
  for (const shares of [new Map(weighted(fields.summary, 1)), new Map(path)]) {
    const total = sum([...shares.values()]);
    for (const [term, share] of shares) worth.set(term, of(term) + (COVERAGE_SCORE * share) / total);
  }

  const weak = [...strengths].filter(([, strength]) => strength < WEAK_TERMS.below).map(([term]) => term);
  for (const term of weak.sort((a, b) => of(b) - of(a)).slice(maxWeak)) worth.delete(term);

  const whole = sum(fields.subject.map(of));
  for (const alias of aliases) worth.set(alias, Math.max(of(alias), ALIAS_WORTH * whole));
  for (const terms of [fields.summary, fields.subject, fields.keywords]) {
    terms.forEach((term, at) => {
      const next = terms[at + 1];
      if (next) worth.set(`${term} ${next}`, PHRASE_WORTH * Math.min(rarity(term), rarity(next)));
    });
  }
  return worth;
}

/** A percentage that lowers a tool's score, so that short paths and current tools win ties. */
export function penaltyOf({ fields, deprecated }: Profile): number {
  return 2 * new Set([...fields.path, ...fields.subject]).size + (deprecated ? 25 : 0);
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

import { type Action, isPlainCommand, verbOf } from "./actions.ts";
import { isFiller, setOf } from "./words.ts";

/** `read` is a question; `things` and `thing` have no verb that we know. */
export type Intent = Action | "read" | "things" | "thing";

export const PREPOSITIONS = setOf("in on for from to of with by at as into when that about across inside");
/** These belong to the verb even at a distance: "turn the alarm off". */
export const PARTICLES = setOf("up down out off back over");
const QUESTION_WORDS = setOf(
  "who whose what which when where why how is are was were did does do has have am",
);
const DETERMINERS = setOf("a an the my our this these all some someone it");

/** What a query asks to be done. */
export interface Command {
  intent: Intent;
  /** The place of the verb among the words; -1 in a question. */
  verbAt: number;
  /** The verb inside the verb: "pin" in "unpin", "build" in "rebuild". */
  innerVerb?: string;
}

export function commandOf(words: string[]): Command {
  const verbAt = placeOfVerb(words);
  if (verbAt < 0) return { intent: "read", verbAt };
  const fromVerb = words.slice(verbAt);
  const undone = undoneBy(fromVerb);
  if (undone) return { intent: "delete", verbAt, innerVerb: undone };
  const [verb = ""] = fromVerb;
  const innerVerb = verb.startsWith("re") && verb.length > 5 && !verbOf(verb) ? verb.slice(2) : undefined;
  return { intent: intentOf(fromVerb), verbAt, innerVerb };
}

/**
 * The verb's index: usually the first word that is not filler, but see "force push a branch", "repo update
 * file" and "order list".
 */
function placeOfVerb(words: string[]): number {
  if (QUESTION_WORDS.has(words[0] ?? "")) return -1;
  const start = words.findIndex((word) => !isFiller(word) && (!word.endsWith("ly") || verbOf(word)));
  const [first = "", second = "", third = ""] = words.slice(start);
  const next = verbOf(second);
  const isCommand = DETERMINERS.has(third) || (third !== "" && isPlainCommand(second));
  if (!verbOf(first) && next && isCommand) return start + 1;
  const isTrailing = isPlainCommand(words.at(-1)) && !words.some(isFiller);
  return isTrailing && !verbOf(first)?.plain ? words.length - 1 : start;
}

/** "Unpin" and "stop following" ask to delete what pinning and following made. */
function undoneBy([verb = "", next = "", third = ""]: string[]): string | undefined {
  if (verb === "stop" && next.endsWith("ing") && DETERMINERS.has(third)) return next;
  const inner = verb.slice(2);
  const isVerb = DETERMINERS.has(next) || verbOf(inner)?.plain === false;
  return verb.startsWith("un") && isVerb ? inner : undefined;
}

function intentOf(fromVerb: string[]): Intent {
  const [word = "", next = "", third = ""] = fromVerb;
  const objectEnd = fromVerb.findIndex((later, at) => at > 1 && PREPOSITIONS.has(later));
  const wantsMany = next === "all" || isPlural(fromVerb.at(objectEnd < 0 ? -1 : objectEnd - 1) ?? "");
  const verb = isPlural(word) && !DETERMINERS.has(next) ? undefined : verbOf(word, next);
  if (verb?.action === "get") return wantsMany ? "list" : "get";
  if (verb) return verb.action === "list" && !verb.plain ? "read" : verb.action;
  // An unknown word before an article is a verb. The few verbs for reading are known, so this one writes.
  if (DETERMINERS.has(PARTICLES.has(next) ? third : next)) return "act";
  return wantsMany ? "things" : "thing";
}

const isPlural = (word: string): boolean =>
  word.endsWith("s") && !word.endsWith("ss") && !word.endsWith("us");

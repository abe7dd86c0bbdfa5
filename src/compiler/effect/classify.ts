import { setOf } from "../../discovery/search/words.ts";
import { type Naming, type Phrases, phrasesOf, withoutS } from "./phrases.ts";
import {
  ACTING_VERBS,
  CREATING_VERBS,
  QUERY_NOUNS,
  ISSUED_THINGS,
  MORE_THAN_CREATING,
  NOUN_LIKE_VERBS,
  PROCEDURE_VERBS,
  READ_VERBS,
  RECORD_NOUNS,
  RECORD_VERBS,
  RUNNING_VERBS,
  SETTERS,
  STATUS_NOUNS,
} from "./words.ts";

/** Infers from an operation's names whether it reads, writes or only creates. */

type Effect = "acts" | "reads" | undefined;

const DETERMINERS = setOf("a an the all this your one any");
const UPSERT = /\bor (?:update|replace|modif)|\bupsert|\boverwrit|\b(?:is|be|are) (?:replaced|updated)/i;

const isVerb = (word: string): boolean =>
  READ_VERBS.has(word) || ACTING_VERBS.has(word) || NOUN_LIKE_VERBS.has(word) || CREATING_VERBS.has(word);

/**
 * Decides by the phrase's first verb. A verb that is also a noun counts only at the start, and only if
 * `isCommand`.
 */
function effectOf(phrase: string[], isCommand: boolean): Effect {
  const at = phrase.findIndex(
    (word, index) =>
      READ_VERBS.has(word) ||
      ACTING_VERBS.has(word) ||
      (isCommand && index === 0 && NOUN_LIKE_VERBS.has(word)),
  );
  const verb = phrase[at];
  if (verb === undefined) return undefined;
  if (READ_VERBS.has(verb)) return "reads";
  if (SETTERS.has(verb)) return "acts";

  const [next = ""] = phrase.slice(at + 1);
  if (RUNNING_VERBS.has(verb) && phrase.some((word) => QUERY_NOUNS.has(word))) return "reads";
  const namesThing =
    (NOUN_LIKE_VERBS.has(verb) && READ_VERBS.has(phrase.at(-1) ?? "")) ||
    (STATUS_NOUNS.has(next) && (next !== "by" || NOUN_LIKE_VERBS.has(verb))) ||
    (RECORD_NOUNS.has(next) && !RECORD_VERBS.has(verb));
  return namesThing ? undefined : "acts";
}

/**
 * Decides by the first word. A verb that is also a noun counts only before an article, or if the path ends in
 * it.
 */
function effectOfProse({ prose, pathEnd }: Phrases): Effect {
  const [verb = "", next = ""] = prose;
  if (verb === "return" || READ_VERBS.has(verb)) return "reads";
  // "Creates a chart" and "Send a query" are how many reads describe themselves.
  if (verb === "create" || verb === "send") return undefined;
  const isCommand = NOUN_LIKE_VERBS.has(verb) && (DETERMINERS.has(next) || pathEnd.join() === verb);
  return isCommand || ACTING_VERBS.has(verb) ? effectOf(prose, true) : undefined;
}

function effectOfId({ id, idEnd, pathEnd, isProcedure }: Phrases): Effect {
  const [first = ""] = id;
  // `stop_times` at `/stop_times` is a collection.
  const isCollection = !isProcedure && id.join() === pathEnd.join() && /[^s]s$/.test(id.join());
  const isCommand = id.length > 1 && (!isCollection || SETTERS.has(first));
  // `ListItems_Delete` acts, and `List_for_AutoAllocate` does not.
  if (READ_VERBS.has(first)) return effectOf(idEnd.slice(0, 1), false) ?? "reads";
  return effectOf(idEnd, isCommand && idEnd.length > 1) ?? effectOf(id, isCommand);
}

function effectOfPath({ prose: [opening], pathEnd, isProcedure, endsInParameter }: Phrases): Effect {
  if (isProcedure && PROCEDURE_VERBS.has(pathEnd[0] ?? "")) return "acts";
  // The "transfer" of `/account/transfer` is a noun if the summary is "Network utilisation".
  const isCommand =
    pathEnd.length === 1 &&
    !endsInParameter &&
    (opening === undefined || (isVerb(opening) && opening !== "create"));
  return effectOf(pathEnd, isProcedure || isCommand);
}

/** Whether a request that HTTP calls safe is named as an action, as `GET /auth.revoke` is. */
export function isNamedAsAction(naming: Naming): boolean {
  const phrases = phrasesOf(naming);
  const [byProse, byId, byPath] = [effectOfProse(phrases), effectOfId(phrases), effectOfPath(phrases)];
  // An id that opens with an action outweighs any prose: "Returns the key" may describe `rotateKey`.
  if (byId === "acts" && ACTING_VERBS.has(phrases.id[0] ?? "")) return true;
  // So does a procedure's name. A path that ends in `/delete` outweighs the id.
  const isPlain = ACTING_VERBS.has(phrases.pathEnd.join()) && byProse !== "reads";
  if (byPath === "acts" && (phrases.isProcedure || isPlain || byProse === "acts")) return true;
  const effects = [byProse, byId, byPath];
  return effects.includes("acts") && !effects.includes("reads");
}

/** Whether the names say "create", and nothing in them says more. */
export function isNamedAsCreation(naming: Naming): boolean {
  const { prose, id, pathEnd, endsInParameter } = phrasesOf(naming);
  // Django REST framework ends every POST's id in "create", even that of `/orders/{id}/ship`.
  const isGenerated = id.at(-1) === "create" && !pathEnd.at(-1)?.endsWith("s");
  const verbs = [prose.slice(0, 1), isGenerated ? [] : id, pathEnd].flatMap(
    (each) => each.find(isVerb) ?? [],
  );
  const saysMore = (word: string) =>
    !CREATING_VERBS.has(word) && (ACTING_VERBS.has(word) || MORE_THAN_CREATING.has(word));
  const named = [...(naming.summary ? prose : prose.slice(0, 1)), ...id, ...pathEnd];
  return (
    !endsInParameter &&
    verbs.some((verb) => CREATING_VERBS.has(verb)) &&
    !named.map(withoutS).some(saysMore) &&
    !UPSERT.test(naming.description ?? "")
  );
}

/** Whether a POST is named as a read. That is only ever proposed to the operator. */
export function isNamedAsRead(naming: Naming): boolean {
  const { prose, id, idEnd, pathEnd } = phrasesOf(naming);
  const openings = [prose, idEnd, pathEnd].map(([first = ""]) => first).filter(isVerb);
  const named = [...(naming.summary ? prose : []), ...id, ...pathEnd];
  return (
    openings.length > 0 &&
    openings.every((verb) => READ_VERBS.has(verb)) &&
    !named.some((word) => ACTING_VERBS.has(word) || ISSUED_THINGS.has(word))
  );
}

import { stemmer } from "stemmer";

export const setOf = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

const FILLER = setOf(`
  a about after again against all already also am an and another any anything are as at be because been before
  being between but by can could did different do does doing down each either else every existing few for from
  given had has have he her here him his how i if in inside into is it its just let longer manually many may
  might more most much must need no not now of off on one only onto or other our out over own particular per
  please quickly s same several shall she should single so some something somewhere specific specified such t
  than that the their them then there these they this those through to too two under until up upon us using very
  via want was we were what when where whether which while who whom whose why will with within without would you
  your`);

export const isFiller = (word: string): boolean => FILLER.has(word);

/**
 * Exceptions to the stemmer, which would merge "customer" with "custom", and miss "paid" for "pay". Keys have
 * no final s.
 */
const STEMS = new Map(
  Object.entries({
    customer: "customer",
    container: "container",
    manager: "manager",
    setting: "setting",
    author: "writer",
    production: "production",
    general: "general",
    organization: "organization",
    organisation: "organization",
    status: "status",
    statuse: "status",
    statu: "status",
    alia: "alias",
    aliase: "alias",
    analyse: "analysi",
    indice: "index",
    children: "child",
    people: "person",
    sent: "send",
    paid: "pai",
    bought: "bui",
    built: "build",
    ran: "run",
    my: "me",
    mine: "me",
    myself: "me",
  }),
);

/** In "listIDs", "APIKey" and "S3Bucket", but not in "OAuth" or "2FA". */
const WORD_START = /(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2}|\d)(?=[A-Z](?!s\b)[a-z])/g;
const NOT_ASCII = /[^ -~\s]/;
/** Japanese, Chinese, Thai and Korean, in which spaces do not mark off every word. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+/g;
const LONGEST_WORD = 40;
const FOREIGN_STEM_LENGTH = 5;

/** The lower-case words of prose or of identifiers, without accents. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(WORD_START, " ").toLowerCase();
  // Compiling Unicode classes would cost a cold isolate more than the search does.
  if (!NOT_ASCII.test(spaced)) return spaced.match(/[a-z\d]+/g) ?? [];
  return (
    spaced
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .normalize("NFC")
      .replace(UNSPACED, characterPairs)
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  );
}

/** Words such as "PayPal", which `wordsOf` takes apart and which are also written in one case. */
export function joinedWordsOf(text: string): string[] {
  return (text.match(/\b[A-Za-z][a-z]+[A-Z][A-Za-z]*/g) ?? []).map((word) => word.toLowerCase());
}

function characterPairs(run: string): string {
  const pairs = Array.from({ length: Math.max(1, run.length - 1) }, (_, at) => run.slice(at, at + 2));
  return ` ${pairs.join(" ")} `;
}

/** A word's stem. For a word that is not ASCII, its first few characters. */
export function termOf(word: string): string {
  if (NOT_ASCII.test(word)) return word.slice(0, FOREIGN_STEM_LENGTH);
  return STEMS.get(word.replace(/s$/, "")) ?? stemmer(word.slice(0, LONGEST_WORD));
}

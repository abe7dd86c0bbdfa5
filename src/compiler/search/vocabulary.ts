import { isFiller, termOf, wordsOf } from "../../discovery/search/words.ts";
import { remember } from "./remember.ts";

const SHORTEST_PART = 3;
const LONGEST_COMPOUND = 40;
const NUMBER_OR_VERSION = /^v?\d+(?:(?:alpha|beta)\d*)?$/;

/** Turns one server's texts into terms. Large documents repeat themselves, so it remembers its answers. */
export class Vocabulary {
  readonly #counts = new Map<string, number>();
  readonly #terms = new Map<string, string>();
  readonly #texts = new Map<string, string[]>();
  readonly #splits = new Map<string, string[]>();

  /** `prose` shows which words exist, so that run-together ones can be taken apart. */
  constructor(prose: Iterable<string>) {
    for (const text of new Set(prose)) {
      for (const term of this.terms(text)) this.#counts.set(term, this.#count(term) + 1);
    }
  }

  term(word: string): string {
    return remember(this.#terms, word, termOf);
  }

  words(text: string): string[] {
    return remember(this.#texts, text, significantWords);
  }

  terms(text: string): string[] {
    return this.words(text).map((word) => this.term(word));
  }

  /** The words of a name or a path, in which "lineitems" is two. */
  identifierWords(text: string): string[] {
    return this.words(text).flatMap((word) =>
      remember(this.#splits, word, () => this.#split(word) ?? [word]),
    );
  }

  #count(term: string): number {
    return this.#counts.get(term) ?? 0;
  }

  /** Splits a word into parts that are each commoner in the descriptions than the whole word is. */
  #split(word: string, toBeat = this.#count(this.term(word)), partsLeft = 4): string[] | undefined {
    if (partsLeft < 2 || word.length > LONGEST_COMPOUND) return undefined;
    const isPart = (part: string) =>
      this.#count(this.term(part)) > toBeat && this.term(part) !== this.term(word);
    for (let at = word.length - SHORTEST_PART; at >= SHORTEST_PART; at--) {
      const [first, rest] = [word.slice(0, at), word.slice(at)];
      if (!isPart(first)) continue;
      const others = isPart(rest) ? [rest] : this.#split(rest, toBeat, partsLeft - 1);
      if (others) return [first, ...others];
    }
    return undefined;
  }
}

const significantWords = (text: string): string[] =>
  wordsOf(text).filter((word) => !isFiller(word) && !NUMBER_OR_VERSION.test(word));

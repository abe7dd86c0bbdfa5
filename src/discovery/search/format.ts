/**
 * The search index. Tools are numbered, and the compiler has already worked out what each word is worth to
 * each tool, so a search reads one record for each word and adds up.
 *
 *   terms   a term                       TermRecord
 *   terms   TRAITS_KEY                   two packed numbers for each tool: its traits and its penalty
 *   exact   what `exactKey` gives        the numbers of the tools with that name or operation
 *   names   the number of a block        NAMES_PER_BLOCK names, joined by spaces
 *   hits    the number of a tool         HitRecord
 *   shapes  a hit's `shape`              the signature of a result, which many tools share
 *   returns a tool's name                the name of its result's schema in `results`, for `describe_tool`
 */

import { shardOf } from "../../catalog/storage/records.ts";

/** `allArguments` is empty where it would repeat `briefArguments`. */
export type HitRecord = [
  summary: string,
  briefArguments: string,
  allArguments: string,
  shape: number,
  isPaged: 0 | 1,
];

/** A tool that matches a query. */
export interface Found {
  name: string;
  readOnly: boolean;
  /** Its key in `hits`. */
  number: number;
  score: number;
  /** The query is its name or operation. */
  isExact: boolean;
}

/** Packed pairs of numbers: how far a tool's number is from the one before, and the tool's score. */
export type Postings = string;

/** The scores for a term alone, and the bonus for each term that may follow it. */
export type TermRecord = [alone: Postings, followedBy?: Record<string, Postings>];

export const TRAITS_KEY = "";
/** A tool's traits are the index of its action in `ACTIONS`, plus this if it is read-only. */
export const READ_ONLY = 8;
export const NAMES_PER_BLOCK = 2048;

/** The same for every spelling of a name or an operation, whatever the placeholders are called. */
export function exactKey(nameOrOperation: string): string {
  const plain = nameOrOperation.toLowerCase().replace(/\{[^{}]*\}|(?<=\/):\w+/g, "{}");
  return shardOf(plain.replace(/\s+/, " ").replace(/\/$/, ""), 2 ** 32).toString(36);
}

// Five bits a character, from two runs of ASCII that JSON does not escape.
const MORE_FOLLOWS = 48;
const LAST = 93;

export function pack(numbers: Iterable<number>): string {
  const characters: string[] = [];
  for (let number of numbers) {
    for (; number >= 32; number >>= 5) characters.push(String.fromCharCode(MORE_FOLLOWS + (number & 31)));
    characters.push(String.fromCharCode(LAST + number));
  }
  return characters.join("");
}

export function unpack(packed: string): Uint32Array {
  const numbers = new Uint32Array(packed.length);
  let count = 0;
  for (let at = 0, number = 0, shift = 0; at < packed.length; at++) {
    const code = packed.charCodeAt(at);
    if (code < LAST) {
      number |= (code - MORE_FOLLOWS) << shift;
      shift += 5;
    } else {
      numbers[count++] = number | ((code - LAST) << shift);
      number = shift = 0;
    }
  }
  return numbers.subarray(0, count);
}

import { isUnsafeInteger, JSON_NUMBER } from "../../formats/json/numbers.ts";
import { type KeyRange, Positions } from "./positions.ts";
import { duplicateKey, MAX_DEPTH, type Parsed, SyntaxFault, TOO_DEEP } from "./syntax.ts";

const SPACE = /[ \t\r\n]*/y;
// oxlint-disable-next-line no-control-regex -- JSON forbids them in strings
const STRING_PART = /[^"\\\u0000-\u001f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4}))?/y;
const WORD = new RegExp(`true|false|null|${JSON_NUMBER}`, "y");

export function parseJson(text: string): Parsed {
  const pieces: string[] = [];
  let copied = 0;
  for (const [start, end] of new Scanner(text).scan()) {
    pieces.push(text.slice(copied, start), `"${text.slice(start, end)}"`);
    copied = end;
  }
  return {
    data: JSON.parse(pieces.join("") + text.slice(copied)),
    positions() {
      const positions = new Positions(text);
      new Scanner(text, positions).scan();
      return positions;
    },
  };
}

/**
 * Finds what `JSON.parse` does not tell: where a syntax error is, repeated keys, and numbers that it would
 * round.
 *
 * Libraries cost more on GitHub's 13 MB document, which this reads in 250 ms. jsonc-parser's `visit` takes
 * 340 ms and leaves those checks and the messages to its caller. lossless-json takes 480 ms, keeps 104 MB
 * against 14, and gives no positions.
 */
class Scanner {
  readonly #text: string;
  readonly #positions: Positions | undefined;
  readonly #inexactNumbers: [start: number, end: number][] = [];
  #at = 0;

  constructor(text: string, positions?: Positions) {
    this.#text = text;
    this.#positions = positions;
  }

  /** Returns where the numbers are that JavaScript cannot hold. */
  scan(): [start: number, end: number][] {
    this.#value(0);
    if (this.#peek() !== undefined) this.#expected("the end of the file");
    return this.#inexactNumbers;
  }

  #value(depth: number, key?: KeyRange): void {
    if (depth > MAX_DEPTH) throw new SyntaxFault(this.#text, this.#at, TOO_DEEP);
    const first = this.#peek();
    const node = this.#positions?.open(this.#at, key) ?? 0;
    if (this.#take("{")) this.#members(depth + 1);
    else if (this.#take("[")) this.#items(depth + 1);
    else if (first === '"') this.#string();
    else this.#word();
    this.#positions?.close(node);
  }

  #members(depth: number): void {
    if (this.#take("}")) return;
    const keys = new Set<string>();
    do {
      if (this.#peek() !== '"') this.#expected("a key in double quotes");
      const start = this.#at;
      this.#string();
      const end = this.#at;
      const written = this.#text.slice(start + 1, end - 1);
      const key: string = written.includes("\\") ? JSON.parse(`"${written}"`) : written;
      if (keys.has(key)) throw new SyntaxFault(this.#text, start, duplicateKey(key));
      keys.add(key);
      if (!this.#take(":")) this.#expected('":"');
      this.#value(depth, [start, end]);
    } while (this.#take(","));
    if (!this.#take("}")) this.#expected('"," or "}"');
  }

  #items(depth: number): void {
    if (this.#take("]")) return;
    do this.#value(depth);
    while (this.#take(","));
    if (!this.#take("]")) this.#expected('"," or "]"');
  }

  #string(): void {
    this.#at++;
    while (this.#text[this.#at] !== '"') {
      if (this.#skip(STRING_PART)) continue;
      this.#expected(this.#text[this.#at] === "\\" ? "an escape such as \\\\ or \\n" : "a closing quote");
    }
    this.#at++;
  }

  #word(): void {
    const start = this.#at;
    if (!this.#skip(WORD)) this.#expected("a value");
    const word = this.#text.slice(start, this.#at);
    if (isUnsafeInteger(word) || Math.abs(Number(word)) === Infinity) {
      this.#inexactNumbers.push([start, this.#at]);
    }
  }

  #skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.#text) || pattern.lastIndex === this.#at) return false;
    this.#at = pattern.lastIndex;
    return true;
  }

  #peek(): string | undefined {
    if (this.#text.charCodeAt(this.#at) <= 0x20) this.#skip(SPACE);
    return this.#text[this.#at];
  }

  #take(character: string): boolean {
    if (this.#peek() !== character) return false;
    this.#at++;
    return true;
  }

  #expected(what: string): never {
    const found = this.#text[this.#at];
    const before = this.#text.slice(0, this.#at).trimEnd();
    if (found === undefined) {
      throw new SyntaxFault(
        this.#text,
        before.length,
        `Invalid JSON: expected ${what}, but the file ends here.`,
      );
    }
    if (before.endsWith(",") && "]}".includes(found)) {
      throw new SyntaxFault(this.#text, before.length, `Invalid JSON: remove the comma before "${found}".`);
    }
    const advice = found === "/" ? " JSON has no comments." : "";
    throw new SyntaxFault(
      this.#text,
      this.#at,
      `Invalid JSON: expected ${what}, found ${JSON.stringify(found)}.${advice}`,
    );
  }
}

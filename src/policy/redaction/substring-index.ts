export interface Span {
  start: number;
  end: number;
}

/** Whatever its offset, a needle of `HEAD` characters covers one whole gram among those read every `STRIDE`. */
const HEAD = 8;
const GRAM = 4;
const STRIDE = HEAD - GRAM + 1;
const SLOTS_PER_NEEDLE = 128;

/** Of the gram at `at`, ignoring the case of ASCII letters. */
function hashAt(text: string, at: number): number {
  const gram =
    (text.charCodeAt(at) << 24) ^
    (text.charCodeAt(at + 1) << 16) ^
    (text.charCodeAt(at + 2) << 8) ^
    text.charCodeAt(at + 3);
  return Math.imul(gram | 0x20202020, 0x9e3779b1);
}

/** Finds any of many strings, in any case, in a time that depends on the text and not on their number. */
export class SubstringIndex<T> {
  readonly #needles = new Map<string, { needle: string; values: Set<T> }>();
  #lengthsByHead = new Map<string, Set<number>>();
  /** By a gram's hash, a bit for each offset at which it stands in some needle's head. */
  #offsets = new Uint8Array(2 ** 14);
  #marked = 0;

  /** A needle shorter than `HEAD` is ignored. */
  add(needle: string, value: T): void {
    if (needle.length < HEAD) return;
    const key = needle.toLowerCase();
    const values = this.#needles.get(key)?.values;
    if (values) return void values.add(value);
    if (this.#marked * SLOTS_PER_NEEDLE >= this.#offsets.length) this.#rebuild();
    this.#needles.set(key, { needle, values: new Set([value]) });
    this.#mark(needle);
  }

  delete(needle: string, value: T): void {
    const key = needle.toLowerCase();
    const values = this.#needles.get(key)?.values;
    if (values?.delete(value) && values.size === 0) this.#needles.delete(key);
  }

  find(text: string, accepts: (value: T, span: Span) => boolean): Span[] {
    const spans: Span[] = [];
    const table = this.#offsets;
    const shift = Math.clz32(table.length) + 1;
    for (let at = 0; at + GRAM <= text.length; at += STRIDE) {
      let offsets = table[hashAt(text, at) >>> shift] ?? 0;
      for (let start = at; offsets !== 0 && start >= 0; offsets >>= 1, start--) {
        const lengths = offsets & 1 && this.#lengthsByHead.get(text.slice(start, start + HEAD).toLowerCase());
        if (!lengths) continue;
        for (const length of lengths) {
          const span = { start, end: start + length };
          const values = this.#needles.get(text.slice(start, span.end).toLowerCase())?.values;
          if (span.end <= text.length && values?.values().some((value) => accepts(value, span)))
            spans.push(span);
        }
      }
    }
    return spans;
  }

  #mark(needle: string): void {
    const head = needle.slice(0, HEAD).toLowerCase();
    this.#lengthsByHead.set(head, (this.#lengthsByHead.get(head) ?? new Set<number>()).add(needle.length));
    const shift = Math.clz32(this.#offsets.length) + 1;
    for (let offset = 0; offset < STRIDE; offset++) {
      const slot = hashAt(needle, offset) >>> shift;
      this.#offsets[slot] = (this.#offsets[slot] ?? 0) | (1 << offset);
    }
    this.#marked++;
  }

  /** Makes room, and drops the marks of deleted needles. */
  #rebuild(): void {
    const bits = Math.ceil(Math.log2(2 * SLOTS_PER_NEEDLE * this.#needles.size));
    this.#offsets = new Uint8Array(2 ** Math.max(14, bits));
    this.#lengthsByHead = new Map();
    this.#marked = 0;
    for (const { needle } of this.#needles.values()) this.#mark(needle);
  }
}

import { MIN_SECRET_LENGTH } from "../../catalog/settings.ts";
import { BoundedMap } from "../bounded-map.ts";

export const REDACTED = "[redacted]";

const encoder = new TextEncoder();
const hex = (code: number, width: number): string => code.toString(16).padStart(width, "0");
const percentBytes = (text: string, percent: string): string =>
  Array.from(encoder.encode(text), (byte) => percent + hex(byte, 2)).join("");
const unicodeEscapes = (text: string): string =>
  text
    .split("")
    .map((unit) => String.raw`\\{1,8}u${hex(unit.charCodeAt(0), 4)}`)
    .join("");

const OTHER_SPELLINGS: Record<string, string> = {
  " ": String.raw`\+|%2b`,
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
  "+": " ",
  "\n": String.raw`\\{1,8}n`,
  "\r": String.raw`\\{1,8}r`,
  "\t": String.raw`\\{1,8}t`,
};

/** Encoders differ in which marks they escape, so each mark may take any of its forms by itself. */
function inAnySpelling(text: string): string {
  return text.replace(/[^A-Za-z0-9]/gu, (mark) => {
    const code = mark.codePointAt(0) ?? 0;
    const spellings = [
      percentBytes(mark, "%(?:25){0,2}"),
      unicodeEscapes(mark),
      `&#0{0,3}${code};|&#x0{0,3}${hex(code, 1)};`,
      OTHER_SPELLINGS[mark],
      // Its UTF-8 bytes, read one by one as a header's or a binary body's are.
      code > 0x7f && Array.from(encoder.encode(mark), (byte) => `\\x${hex(byte, 2)}`).join(""),
      // Last, because `%` and `&` begin their own longer spellings.
      String.raw`\\{0,8}` + mark.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&"),
    ];
    return `(?:${spellings.filter(Boolean).join("|")})`;
  });
}

/** Inside longer base64 a secret starts at one of three offsets. These are the characters that it alone decides. */
function base64Forms(secret: string): string[] {
  const bytes = encoder.encode(secret);
  return [0, 1, 2].flatMap((offset) =>
    (["base64", "base64url"] as const).map((alphabet) => {
      const shifted = new Uint8Array(offset + bytes.length);
      shifted.set(bytes, offset);
      return shifted
        .toBase64({ alphabet })
        .slice(Math.ceil((offset * 4) / 3), Math.floor((shifted.length * 4) / 3));
    }),
  );
}

const whollyEscaped = (text: string): string[] => [percentBytes(text, "%"), unicodeEscapes(text)];

/** Letters and digits are the same in every spelling, so wherever `text` is, this part of it is too. */
const plainPartOf = (text: string): string =>
  (text.match(/[A-Za-z0-9]{1,12}/g) ?? []).reduce((best, run) => (run.length > best.length ? run : best), "");

/** One secret. Its whole pattern takes milliseconds to compile, so it is made only for text that shows a sign of it. */
class Secret {
  readonly #value: string;
  readonly #forms: string[];
  readonly #sign: RegExp;
  #pattern?: RegExp;

  constructor(value: string) {
    // A client's secret is percent-encoded before it goes into Basic credentials.
    const encodable = new Set([value, encodeURIComponent(value.toWellFormed())]);
    const forms = new Set([value, value.trim(), ...[...encodable].flatMap(base64Forms)]);
    this.#value = value;
    this.#forms = [...forms].filter((form) => form.length >= MIN_SECRET_LENGTH);
    const start = Array.from(value.slice(0, 8)).slice(0, 3).join("");
    this.#sign = new RegExp(
      [...new Set(this.#forms.map(plainPartOf)), ...whollyEscaped(start)].join("|"),
      "i",
    );
  }

  mayBeIn(text: string): boolean {
    return this.#sign.test(text);
  }

  get pattern(): RegExp {
    return (this.#pattern ??= new RegExp(
      [
        ...this.#forms.map(inAnySpelling),
        ...(this.#value.length <= 256 ? whollyEscaped(this.#value) : []),
      ].join("|"),
      "gi",
    ));
  }
}

/** Finds secrets in the encodings that we, or an API that echoes them, would ordinarily give them. */
export class Redactor {
  readonly #secrets: Secret[];

  constructor(secrets: Secret[]) {
    this.#secrets = secrets;
  }

  get isIdle(): boolean {
    return this.#secrets.length === 0;
  }

  /** False only if no secret is there, however its marks are escaped. */
  suspects(text: string): boolean {
    return this.#secrets.some((secret) => secret.mayBeIn(text));
  }

  finds(text: string): boolean {
    return this.#secrets.some((secret) => secret.mayBeIn(text) && text.search(secret.pattern) >= 0);
  }

  redact(text: string): string {
    return this.#secrets.reduce(
      (clean, secret) => (secret.mayBeIn(clean) ? clean.replace(secret.pattern, REDACTED) : clean),
      text,
    );
  }
}

const known = new BoundedMap<string, Secret>(500);

export function redactorFor(values: string[]): Redactor {
  // The longest first, so that a secret inside another does not leave the rest of that one behind.
  const longestFirst = values.toSorted((a, b) => b.length - a.length);
  return new Redactor(longestFirst.map((value) => known.remember(value, () => new Secret(value))));
}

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

function patternFor(secret: string): RegExp {
  const percentEncoded = encodeURIComponent(secret.toWellFormed());
  // A client's secret is percent-encoded before it goes into Basic credentials.
  const texts = new Set([secret, secret.trim(), ...base64Forms(secret), ...base64Forms(percentEncoded)]);
  const sources = [...texts].filter((text) => text.length >= MIN_SECRET_LENGTH).map(inAnySpelling);
  if (secret.length <= 256) sources.push(percentBytes(secret, "%"), unicodeEscapes(secret));
  return new RegExp(sources.join("|"), "gi");
}

/** Finds secrets in the encodings that we, or an API that echoes them, would ordinarily give them. */
export class Redactor {
  readonly #patterns: RegExp[];

  constructor(patterns: RegExp[]) {
    this.#patterns = patterns;
  }

  get isIdle(): boolean {
    return this.#patterns.length === 0;
  }

  finds(text: string): boolean {
    return this.#patterns.some((pattern) => text.search(pattern) >= 0);
  }

  redact(text: string): string {
    return this.#patterns.reduce((redacted, pattern) => redacted.replace(pattern, REDACTED), text);
  }
}

const patterns = new BoundedMap<string, RegExp>(500);

export function redactorFor(secrets: string[]): Redactor {
  // The longest first, so that a secret inside another does not leave the rest of that one behind.
  const longestFirst = secrets.toSorted((a, b) => b.length - a.length);
  return new Redactor(longestFirst.map((secret) => patterns.remember(secret, () => patternFor(secret))));
}

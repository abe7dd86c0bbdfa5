import type { Span } from "./substring-index.ts";

const CREDENTIAL_NAME =
  /(?:authori[sz]ation|authentication|password|passwd|passphrase|passcode|secret|token|credentials?|cookie|signature|bearer|jwt|sess(?:ion)?(?:id)?|(?:api|app|access|auth|secret|private|license|subscription)key|^(?:auth|pass|pwd|pin|sid|pat))$/;

/** `X-Api-Key`, `db_password`, `accessToken`. A bare `key` is as often that of a tag or a setting. */
export function isCredentialName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  return [words.at(-1) ?? "", words.slice(-2).join("")].some((ending) => CREDENTIAL_NAME.test(ending));
}

/** In a request, a name that ends in `key` is a credential's, with a few well-known exceptions. */
export const isCredentialParameter = (name: string): boolean =>
  isCredentialName(name) ||
  /(?<!(?:idempotency|partition|routing|cache|sort|project|space|issue)[-_]?)key$/i.test(name);

/** A JWT, a prefixed key such as `sk_live_…`, or a long random string. Not a name, an email or a UUID. */
const looksLikeToken = (value: string): boolean =>
  /^(?:bearer|basic) \S+$/i.test(value) ||
  (/^[\w.+/=~-]{20,}$/.test(value) &&
    value.split(/[-_.]/).some((run) => run.length >= 16 && /\d/.test(run) && /[a-z]/i.test(run)));

const IDENTIFIER =
  /(?:(?<!app-?)id|tenant|org|account|workspace|user|name|trace(?:parent)?|idempotency-key)$/;

/** A header named as an identifier holds data, however random it looks. */
export const isPlainlyToken = (header: string, value: string): boolean =>
  looksLikeToken(value) && !IDENTIFIER.test(header);

const MIN_STRONG_LENGTH = 16;
const WORD_OR_NUMBER = /^(?:[\d.-]+|[A-Z]?[a-z]*[A-Z]*[a-z]*\d{0,4})$/;
const UNPRONOUNCEABLE = /[b-df-hj-np-tv-xz]{6}/i;
const EMAIL = /^[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}$/i;

/** Whether ordinary data could hold `value` by chance. */
export const isWeak = (value: string): boolean =>
  EMAIL.test(value) ||
  (value.length < MIN_STRONG_LENGTH && WORD_OR_NUMBER.test(value) && !UNPRONOUNCEABLE.test(value));

const NAME = String.raw`((?:api |access )?[\w.-]{1,64})`;
const SCHEME = String.raw`(?:(?:basic|token|api-?key|key|ssws|bot) )?`;
const before = (pattern: string) => new RegExp(`(?<=${pattern})`, "iy");

const AFTER_BEARER = before(String.raw`\bbearer[ +]`);
const AFTER_USER = before(String.raw`[\w/]:`);
/** Each captures the name of the value that follows it. */
const AFTER_NAME = [
  String.raw`${NAME}(?: provided| is)?["']?\s{0,8}(?::|=>?)\s{0,8}(?:\[\s{0,64})?["']?${SCHEME}`,
  String.raw`${NAME} ["']`,
  String.raw`<${NAME}>${SCHEME}`,
  String.raw`"${NAME}",\s{0,64}"value":\s?"${SCHEME}`,
  String.raw`\[\s{0,64}"${NAME}",\s{0,64}"${SCHEME}`,
  String.raw`(/[\w.-]{1,64}/)`,
].map(before);
const VALUE_END = /$|[\s"'&;,<>)\]}\\/?#]|\.(?!\w)/y;
const QUOTED_VALUE_END = /\\*["']/y;
const BASE64_RUN = before(String.raw`([\w+/-]{0,512})`);
const AFTER_BASIC = before(String.raw`\b(?:basic|bearer)[ +]`);

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Whether a name is one that this API was sent a credential under. It is given in lower case. */
type WasSentAs = (name: string) => boolean;

const isNamed = (text: string, at: number, wasSentAs: WasSentAs): boolean =>
  AFTER_NAME.some((pattern) => {
    const name = matchAt(pattern, text, at)?.[1];
    if (name === undefined) return false;
    return wasSentAs(name.toLowerCase()) || (!name.startsWith("/") && isCredentialName(name));
  });

/** Whether this part of `text` is the whole of a value that stands where a credential would. */
export function standsAsCredential(text: string, { start, end }: Span, wasSentAs: WasSentAs): boolean {
  if (text[end] === "@") return matchAt(AFTER_USER, text, start) !== null;
  if (!matchAt(/["']/.test(text[start - 1] ?? "") ? QUOTED_VALUE_END : VALUE_END, text, end)) return false;
  return matchAt(AFTER_BEARER, text, start) !== null || isNamed(text, start, wasSentAs);
}

/** The same, for a part of some base64 or hex. */
export function standsInEncodedCredential(text: string, { start }: Span, wasSentAs: WasSentAs): boolean {
  const runStart = start - (matchAt(BASE64_RUN, text, start)?.[1]?.length ?? 0);
  return matchAt(AFTER_BASIC, text, runStart) !== null || isNamed(text, runStart, wasSentAs);
}

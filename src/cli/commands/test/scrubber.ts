import { MIN_SECRET_LENGTH } from "../../../catalog/settings.ts";
import { isNumeric } from "../../../formats/json/decimal.ts";
import { isRecord } from "../../../formats/json/exact.ts";
import { CredentialIndex } from "../../../policy/redaction/credential-index.ts";
import { findInLayers, layersOf } from "../../../policy/redaction/escapes.ts";
import {
  isCredentialName,
  isCredentialParameter,
  isPlainlyToken,
} from "../../../policy/redaction/recognise.ts";
import { type Span, SubstringIndex } from "../../../policy/redaction/substring-index.ts";
import { masked } from "../../workerd/capture.ts";
import { jsonIn } from "./match.ts";
import { isNamed, listedIn } from "./plurals.ts";

const AUDIENCES = ["recording"];
const SCHEME = /^(?:basic|bearer|token) +/i;
const IN_QUERY = /(?:^|[?&;] ?)([\w.%-]{1,64})=([^&;\s"'<>#]+)/g;
const IN_TEXT = /([\w.-]{1,64})["']?(?:: ?|=|>)["']?([^&;,\s"'<>]+)/g;
/** Its stand-in is an address too, so that it still fits the tool's schema. */
const EMAIL = /^[^\s@]+@[^\s@]+$/;
const JWT = /\beyJ[\w-]+\.[\w-]+\.[\w-]*/g;
const IN_USERINFO = /:\/\/[^\s/:@]*:([^\s/@]+)@/g;

/**
 * Takes credentials out of a recording. It finds the known ones as the Worker does, in any encoding. It also
 * learns those that the API hands out, by the names that they stand under.
 */
export class Scrubber {
  readonly #index = new CredentialIndex();
  /** The Worker leaves a secret that reads like a word where it may be data. A file must not hold it anywhere. */
  readonly #values = new SubstringIndex<true>();
  readonly #secrets: string[];
  readonly #standIns = new Map<string, string>();
  /** The fields that the spec removes from results, in lower case. */
  readonly #redacted: Set<string>;

  constructor(secrets: Record<string, string>, redacted: string[]) {
    this.#secrets = Object.values(secrets);
    this.#redacted = new Set(redacted.map((name) => name.toLowerCase()));
    for (const [name, value] of Object.entries(secrets)) this.#hold(value, masked(name));
  }

  learnHeaders(headers: Record<string, string>): void {
    for (const [name, value] of Object.entries(headers)) {
      if (name.endsWith("cookie")) {
        for (const [, cookie = ""] of value.matchAll(
          /(?:^|[;,] )(?!path|domain|expires|max-age|samesite)[^=;]+=([^;,]+)/gi,
        ))
          this.#hold(cookie);
      } else if (name === "www-authenticate" || name === "etag") continue;
      else if (
        isNamed(isCredentialParameter, name, value) ||
        this.#isPrivate(name, value) ||
        isPlainlyToken(name, value)
      )
        this.#holdEach(value.replace(SCHEME, ""));
      else this.learn(value);
    }
  }

  /** Takes JSON, or any text. */
  learn(value: unknown, isPrivate = false): void {
    if (Array.isArray(value)) for (const item of value) this.learn(item, isPrivate);
    else if (isRecord(value))
      for (const [key, field] of Object.entries(value))
        this.learn(field, isPrivate || this.#isPrivate(key, field));
    else if (typeof value !== "string") return;
    else if (isPrivate) this.#hold(value);
    else if (/^\s*[[{]/.test(value) && jsonIn(value)) this.learn(jsonIn(value));
    else {
      for (const [, name = "", found = ""] of value.matchAll(IN_QUERY))
        if (isNamed(isCredentialParameter, name, found) || name === "sig") this.#holdEach(found);
      for (const [, name = "", found = ""] of value.matchAll(IN_TEXT))
        if (this.#isPrivate(name, found)) this.#hold(found);
      for (const item of listedIn(value, isCredentialName)) this.#hold(item);
      for (const [, password = ""] of value.matchAll(IN_USERINFO)) this.#hold(password);
      for (const [jwt] of value.matchAll(JWT)) this.#hold(jwt);
    }
  }

  /** A path such as `/tokens` or `/keys` hands out credentials under any name, `sha1` or `value` among them. */
  learnResponse(url: string, body: string): void {
    this.learn(body);
    const segments = new URL(url).pathname.split("/");
    const handsOut = segments.some((segment) => isNamed(isCredentialParameter, segment));
    if (handsOut && isPlainlyToken("", body.trim())) this.#hold(body.trim());
    for (const [, name = "", found = ""] of body.matchAll(IN_TEXT))
      if ((handsOut || isNamed(isCredentialParameter, name)) && isPlainlyToken(name.toLowerCase(), found))
        this.#hold(found);
    for (const item of listedIn(body, isCredentialParameter)) if (isPlainlyToken("", item)) this.#hold(item);
  }

  text(text: string): string {
    const plain = this.#replaced(
      text,
      findInLayers(text, (layer) => this.#values.find(layer, () => true)),
    );
    return this.#replaced(
      plain,
      this.#index.find(plain, AUDIENCES, () => true),
    );
  }

  json(value: unknown, isPrivate = false): unknown {
    if (Array.isArray(value)) return value.map((item) => this.json(item, isPrivate));
    if (isRecord(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, field]) => [
          this.text(key),
          this.json(field, isPrivate || this.#isPrivate(key, field)),
        ]),
      );
    if (isNumeric(value)) return isPrivate || this.findsSecret(JSON.stringify(value)) ? 0 : value;
    if (typeof value !== "string") return value;
    const isTooShortToHold = isPrivate && value !== "" && value.length < MIN_SECRET_LENGTH;
    return isTooShortToHold ? masked("VALUE") : this.text(value);
  }

  findsSecret(text: string): boolean {
    return this.#secrets.some((secret) => text.includes(secret));
  }

  #replaced(text: string, spans: Span[]): string {
    const parts = spans.map(({ start, end }, index) => {
      const standIn = Array.from(layersOf(text.slice(start, end)), (form) => this.#standIns.get(form)).find(
        Boolean,
      );
      return text.slice(spans[index - 1]?.end ?? 0, start) + (standIn ?? masked("VALUE"));
    });
    return parts.join("") + text.slice(spans.at(-1)?.end ?? 0);
  }

  #isPrivate(name: string, value: unknown): boolean {
    return isNamed(isCredentialName, name, value) || this.#redacted.has(name.toLowerCase());
  }

  /** A header or a query parameter may list several, and the API may show any one alone. */
  #holdEach(list: string): void {
    for (const value of [list, ...list.split(/, ?|%2C/i)]) this.#hold(value);
  }

  /** Each value gets a stand-in of its own, so that two pages' tokens still differ. */
  #hold(
    value: string,
    standIn = masked(`${this.#standIns.size + 1}${EMAIL.test(value) ? "@example.com" : ""}`),
  ): void {
    if (value.length < MIN_SECRET_LENGTH || this.#standIns.has(value) || value.startsWith(masked(""))) return;
    this.#standIns.set(value, standIn);
    this.#values.add(value, true);
    this.#index.add(value, AUDIENCES);
  }
}

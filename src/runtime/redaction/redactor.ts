import type { CredentialIndex } from "../../policy/redaction/credential-index.ts";
import type { Span } from "../../policy/redaction/substring-index.ts";

export const REDACTED = "[redacted]";

const NOTE = `Redacted: ${REDACTED} stands where the API gave a credential. It is not the real value, so never write it back.`;

/** Removes credentials from one response. */
export class Redactor {
  /** Nothing could be removed. */
  readonly isIdle: boolean;
  /** Whether a credential was sent to this API under `name`, which is in lower case. */
  readonly wasSentAs: (name: string) => boolean;
  readonly #find: (text: string) => Span[];
  hasFound = false;

  constructor(index: CredentialIndex, audiences: string[], wasSentAs: (name: string) => boolean) {
    this.isIdle = !index.hasAnyFor(audiences);
    this.wasSentAs = wasSentAs;
    this.#find = (text) => index.find(text, audiences, wasSentAs);
  }

  /** Where the credentials are, in order. */
  find(text: string): Span[] {
    const spans = this.isIdle ? [] : this.#find(text);
    this.hasFound ||= spans.length > 0;
    return spans;
  }

  redact(text: string): string {
    return withMarkers(text, this.find(text));
  }
}

/** What to tell the model after a removal, if it can be seen in what the model is shown. */
export const redactionNotes = (...shown: string[]): string[] =>
  shown.some((text) => text.includes(REDACTED)) ? [NOTE] : [];

export function withMarkers(text: string, spans: Span[]): string {
  const kept = spans.map(({ start }, index) => text.slice(spans[index - 1]?.end ?? 0, start));
  return [...kept, text.slice(spans.at(-1)?.end ?? 0)].join(REDACTED);
}

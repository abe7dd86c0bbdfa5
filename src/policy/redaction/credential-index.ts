import { MIN_SECRET_LENGTH } from "../../catalog/settings.ts";
import { byteForms, textForms } from "./encodings.ts";
import { findInLayers } from "./escapes.ts";
import { isWeak, standsAsCredential, standsInEncodedCredential } from "./recognise.ts";
import { type Span, SubstringIndex } from "./substring-index.ts";

interface Form {
  text: string;
  /** Those of the credential that it is a form of. */
  audiences: Set<string>;
  /** For a weak credential, which counts only in some places. */
  standsAt?: typeof standsAsCredential;
}

/** Of "Bearer abc" or "user:abc", an API may echo only the token. */
const partsOf = (value: string): string[] =>
  [...new Set([value.trim(), value.trim().replace(/^[^ :]+(?: +|:(?!\/))/, "")])].filter(
    (part) => part.length >= MIN_SECRET_LENGTH,
  );

function formsOf(value: string, audiences: Set<string>): Form[] {
  const forms = (texts: string[], standsAt?: Form["standsAt"]) =>
    Array.from(new Set(texts), (text) => ({ text, audiences, standsAt }));
  return partsOf(value).flatMap((part) =>
    isWeak(part)
      ? [
          ...forms(textForms(part), standsAsCredential),
          ...forms(byteForms(part), standsInEncodedCredential),
          ...forms(byteForms(`Bearer ${part}`)),
        ]
      : forms([...textForms(part), ...byteForms(part)]),
  );
}

/** Credentials, each with its audiences: the hosts, servers or callers whose responses must not show it. */
export class CredentialIndex {
  readonly #forms = new SubstringIndex<Form>();
  readonly #credentials = new Map<string, { forms: Form[]; audiences: Set<string>; isLasting: boolean }>();
  /** How many credentials each audience has. */
  readonly #counts = new Map<string, number>();

  /** A lasting credential is never deleted. */
  add(value: string, audiences: string[], isLasting = false): void {
    let credential = this.#credentials.get(value);
    if (!credential) {
      const shared = new Set<string>();
      credential = { forms: formsOf(value, shared), audiences: shared, isLasting };
      this.#credentials.set(value, credential);
      for (const form of credential.forms) this.#forms.add(form.text, form);
    }
    credential.isLasting ||= isLasting;
    for (const audience of audiences) {
      if (!credential.audiences.has(audience)) this.#count(audience, 1);
      credential.audiences.add(audience);
    }
  }

  delete(value: string): void {
    const credential = this.#credentials.get(value);
    if (!credential || credential.isLasting) return;
    this.#credentials.delete(value);
    for (const form of credential.forms) this.#forms.delete(form.text, form);
    for (const audience of credential.audiences) this.#count(audience, -1);
  }

  hasAnyFor(audiences: string[]): boolean {
    return audiences.some((audience) => this.#counts.has(audience));
  }

  /** In order, and without overlaps. */
  find(text: string, audiences: string[], wasSentAs: (name: string) => boolean): Span[] {
    return findInLayers(text, (layer) =>
      this.#forms.find(layer, (form, span) => {
        if (!audiences.some((audience) => form.audiences.has(audience))) return false;
        return (
          !form.standsAt || (layer.startsWith(form.text, span.start) && form.standsAt(layer, span, wasSentAs))
        );
      }),
    );
  }

  #count(audience: string, change: number): void {
    const count = (this.#counts.get(audience) ?? 0) + change;
    if (count > 0) this.#counts.set(audience, count);
    else this.#counts.delete(audience);
  }
}

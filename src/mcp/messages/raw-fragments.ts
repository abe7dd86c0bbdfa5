/** JSON text that goes into an answer as it is, so that a megabyte of tools is neither parsed nor serialised. */
export class RawFragments {
  readonly #texts: [placeholder: string, text: string][] = [];

  get isEmpty(): boolean {
    return this.#texts.length === 0;
  }

  /** What to give the SDK in place of `text`. It is random, so that no other part of an answer can equal it. */
  placeholderFor(text: string): string {
    const placeholder = crypto.randomUUID();
    this.#texts.push([`"${placeholder}"`, text]);
    return placeholder;
  }

  into(answer: string): string {
    return this.#texts.reduce((whole, [placeholder, text]) => whole.replace(placeholder, () => text), answer);
  }
}

/** JSON text that goes into an answer as it is, so that a megabyte of tools is neither parsed nor serialised. */
export class RawFragments {
  readonly #texts: [standIn: string, text: string][] = [];

  get isEmpty(): boolean {
    return this.#texts.length === 0;
  }

  /** What to give the SDK in place of `text`. It is random, so that no other part of an answer can equal it. */
  standInFor(text: string): string {
    const standIn = crypto.randomUUID();
    this.#texts.push([`"${standIn}"`, text]);
    return standIn;
  }

  into(answer: string): string {
    return this.#texts.reduce((whole, [standIn, text]) => whole.replace(standIn, () => text), answer);
  }
}

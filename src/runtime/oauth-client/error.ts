/** Why an OAuth server gave no tokens. The message is for the operator, and holds no credential. */
export class ProviderError extends Error {
  /**
   * `ended`: the grant is gone for good. `refused`: it may be, but the server did not say so.
   * `unavailable`: an outage or a fault in the set-up, which says nothing of the grant.
   */
  readonly kind: "ended" | "refused" | "unavailable";

  constructor(kind: ProviderError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

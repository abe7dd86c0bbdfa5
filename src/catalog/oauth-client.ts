import type { Reference, Template } from "./value.ts";

/** How Postern is registered at an OAuth server. The templates read only secrets and variables. */
export interface ClientRegistration {
  clientId: Template;
  clientSecret?: Template;
  scopes: string[];
  /** More parameters for the authorization request. */
  parameters?: Record<string, string>;
}

/** OAuth's authorization code flow, by which each caller obtains their own value of a secret. */
export type CodeFlow =
  | (ClientRegistration & { authorizationUrl: Template; tokenUrl: Template })
  /** The API takes the tokens of the provider of this name. */
  | { signIn: string; scopes: string[] };

export const referencesAmong = (...templates: (Template | undefined)[]): Reference[] =>
  templates.flatMap((template = []) => template.filter((part) => typeof part !== "string"));

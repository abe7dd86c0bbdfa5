import { KEY_PREFIX, type Settings } from "../catalog/settings.ts";

/** Starts every OAuth code and token that we issue. */
export const TOKEN_PREFIX = "postern-oauth/";

/** Whether `text` holds something in the form of one of our keys or OAuth tokens. */
export const isOurCredential = (text: string): boolean =>
  text.includes(KEY_PREFIX) || text.includes(TOKEN_PREFIX);

/** The headers in which a proxy in front of us may put a JWT. */
export const jwtHeadersOf = ({ issuers }: Settings): string[] =>
  issuers.flatMap(({ header }) => header ?? []);

const PREFIX = "address:";

/** The id of a caller without a credential, who is known by address alone. */
export const anonymousId = (network: string): string => PREFIX + network;

export const isAnonymousId = (id: string): boolean => id.startsWith(PREFIX);

/** 128 bits that nobody can guess, to name a Durable Object by. */
export const randomId = (): string => crypto.getRandomValues(new Uint8Array(16)).toHex();

/** Checked first, so that no other text of a caller's gets to name an object. */
export const isRandomId = (text: string): boolean => /^[0-9a-f]{32}$/.test(text);

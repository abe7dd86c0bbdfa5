/** Options for `toBase64` and `fromBase64`, for text that goes in a URL, a cookie or an argument. */
export const BASE64URL = { alphabet: "base64url", omitPadding: true } as const;

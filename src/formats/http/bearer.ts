/** RFC 6750, 2.1. */
export const bearerTokenIn = (headers: Headers): string | undefined =>
  /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1];

/** `host:port`, the one spelling in which hosts are compared. */
export function hostOf(url: URL): string {
  return `${url.hostname}:${url.port || (url.protocol === "http:" ? "80" : "443")}`;
}

/** A host of `hostOf`, as it is shown to people. */
export const withoutDefaultPort = (host: string): string => host.replace(/:443$/, "");

/** An operator's `host[:port]` in the spelling of `hostOf`, or undefined if it is anything else. */
export function parseHost(written: string): string | undefined {
  if (/[/\\@?#\s]/.test(written)) return undefined;
  const url = URL.parse(`https://${written}`);
  return url ? hostOf(url) : undefined;
}

/** `allowedHosts` may hold `*.example.com`, which stands for every subdomain. A secret's hosts may not. */
export function hostIsAllowed(host: string, allowedHosts: readonly string[]): boolean {
  return allowedHosts.some((allowed) =>
    allowed.startsWith("*.") ? host.endsWith(allowed.slice(1)) : host === allowed,
  );
}

export function isLoopback(hostname: string): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127(\.\d{1,3}){3}$/.test(hostname);
}

/** Whether what is sent to `url` is safe from eavesdroppers. */
export const isHttpsOrLoopback = ({ protocol, hostname }: URL): boolean =>
  protocol === "https:" || (protocol === "http:" && isLoopback(hostname));

/** A DNS name that is not kept for a machine or a private network. An IP address is none. */
export const isPublicName = (hostname: string): boolean =>
  /\.[a-z][a-z\d-]*\.?$/.test(hostname) &&
  !/\.(?:localhost|localdomain|local|internal|arpa)\.?$/.test(hostname);

import { own } from "../../formats/json/objects.ts";
import type { Caller } from "../../runtime/core/caller.ts";
import type { WorkerContext } from "../../runtime/core/context.ts";

/** Read from what Cloudflare says of the TLS connection, never from a header, which a client could write. */
export function callerWithCertificate({ request, catalog }: WorkerContext): Caller | undefined {
  const tls = (request.cf as IncomingRequestCfProperties | undefined)?.tlsClientAuth;
  if (tls?.certVerified !== "SUCCESS" || tls.certRevoked !== "0") return undefined;
  const fingerprint = tls.certFingerprintSHA256.toLowerCase();
  const certificate = own(catalog.settings.certificates, fingerprint);
  return certificate && { id: `certificate:${fingerprint}`, ...certificate, role: "guest" };
}

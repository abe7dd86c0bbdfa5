import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { sha256 } from "./postern.ts";
import { startUpstream } from "./upstream.ts";

export const keyOf = (name) => `postern_${name}_0123456789abcdef0123456789abcdef`;

/** The entry in `postern.yaml` for `keyOf(name)`. */
export const keyEntry = (name, rules = {}) => ({
  name,
  sha256: sha256(keyOf(name)),
  servers: "shop",
  ...rules,
});

export const bearer = (credential) => ({ authorization: `Bearer ${credential}` });

/** What Cloudflare tells a Worker of a client certificate whose fingerprint is `sha256(name)`. */
export const certificateOf = (name, changes = {}) => ({
  tlsClientAuth: {
    certPresented: "1",
    certVerified: "SUCCESS",
    certRevoked: "0",
    certFingerprintSHA256: sha256(name),
    ...changes,
  },
});

/** An issuer of JWTs, with its key set on loopback. */
export async function startIssuer(alg = "ES256") {
  const { publicKey, privateKey } = await generateKeyPair(alg);
  const keys = [{ ...(await exportJWK(publicKey)), kid: "one" }];
  const server = await startUpstream(() => ({ json: { keys } }));
  return {
    server,
    /** For its entry in `postern.yaml`. */
    fields: { issuer: server.url, audience: "postern", jwks: `${server.url}/jwks` },
    sign(claims = {}, header = {}, key = privateKey) {
      const exp = Math.floor(Date.now() / 1000) + 3600;
      return new SignJWT({ iss: server.url, aud: "postern", sub: "ada", exp, ...claims })
        .setProtectedHeader({ alg, kid: "one", ...header })
        .sign(key);
    },
  };
}

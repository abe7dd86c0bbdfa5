import { PREVIOUS_STORAGE_KEY_SECRET, STORAGE_KEY_SECRET } from "../../catalog/settings.ts";
import { BASE64URL } from "./base64url.ts";
import { BoundedMap } from "./bounded-map.ts";
import { type Env, strongKeyIn } from "./env.ts";

/** Encrypts under the storage key, with AES-GCM. What is sealed for one purpose opens for no other. */

const IV_BYTES = 12;

const keys = new BoundedMap<string, CryptoKey>(4);
const encode = (text: string) => new TextEncoder().encode(text);

export const hasStorageKey = (env: Env): boolean => strongKeyIn(env, STORAGE_KEY_SECRET) !== undefined;

async function keyFrom(secret: string): Promise<CryptoKey> {
  let key = keys.get(secret);
  if (!key) {
    const material = await crypto.subtle.importKey("raw", encode(secret), "HKDF", false, ["deriveKey"]);
    const hkdf = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: encode("postern storage") };
    const aes = { name: "AES-GCM", length: 256 };
    keys.set(
      secret,
      (key = await crypto.subtle.deriveKey(hkdf, material, aes, false, ["encrypt", "decrypt"])),
    );
  }
  return key;
}

const cipherFor = (purpose: string[], iv: Uint8Array) => ({
  name: "AES-GCM",
  iv,
  additionalData: encode(JSON.stringify(purpose)),
});

export async function seal(env: Env, purpose: string[], value: unknown): Promise<string> {
  const secret = strongKeyIn(env, STORAGE_KEY_SECRET);
  if (!secret) throw new Error(`${STORAGE_KEY_SECRET} is not set.`);
  const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
  const plain = encode(JSON.stringify(value));
  const encrypted = await crypto.subtle.encrypt(cipherFor(purpose, iv), await keyFrom(secret), plain);
  return `${iv.toBase64(BASE64URL)}.${new Uint8Array(encrypted).toBase64(BASE64URL)}`;
}

/** Undefined unless the storage key, or the one before it, sealed this text for this purpose. */
export async function unseal<T>(
  env: Env,
  purpose: string[],
  sealed: string,
): Promise<{ value: T; isUnderPreviousKey: boolean } | undefined> {
  if (!hasStorageKey(env)) return undefined;
  const [iv = "", encrypted = ""] = sealed.split(".");
  for (const name of [STORAGE_KEY_SECRET, PREVIOUS_STORAGE_KEY_SECRET]) {
    const secret = strongKeyIn(env, name);
    if (!secret) continue;
    try {
      const cipher = cipherFor(purpose, Uint8Array.fromBase64(iv, BASE64URL));
      const bytes = Uint8Array.fromBase64(encrypted, BASE64URL);
      const plain = await crypto.subtle.decrypt(cipher, await keyFrom(secret), bytes);
      const value = JSON.parse(new TextDecoder().decode(plain)) as T;
      return { value, isUnderPreviousKey: name === PREVIOUS_STORAGE_KEY_SECRET };
    } catch {
      // It is another key's, or it was altered.
    }
  }
  return undefined;
}

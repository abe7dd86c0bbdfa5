import { compactDecrypt, CompactEncrypt } from "jose";
import { sha256 } from "../../runtime/platform/digest.ts";

/** Longer than KV may serve an old value, which is a minute. */
const KEEP_MS = 120_000;
/** KV takes one write a second to a key, and a code is often exchanged within a second of being stored. */
const WRITE_INTERVAL_MS = 1100;
const WRITE_ATTEMPTS = 3;

const RECORD = "oauth:record";
const ANSWER = "oauth:answer";

/**
 * What a grant's object remembers for two minutes after a change. KV stays the grant's home.
 *
 * Stored: `oauth:record` holds the text last written to KV, or null once the grant is deleted.
 * `oauth:answer` holds the answer to the last refresh, encrypted under the token that was presented.
 */
export class GrantStore {
  readonly #storage: DurableObjectStorage;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  /** `kv`, in which the record at `grantKey` is never stale, and a write waits for its turn. */
  over(kv: KVNamespace, grantKey: string): KVNamespace {
    const methods = {
      list: (options: KVNamespaceListOptions) => kv.list(options),
      get: async (key: string, options: KVNamespaceGetOptions<"json">) => {
        const record = key === grantKey ? this.#storage.kv.get<string | null>(RECORD) : undefined;
        return record === undefined ? kv.get(key, options) : record && (JSON.parse(record) as unknown);
      },
      put: async (key: string, value: string, options: KVNamespacePutOptions) => {
        await retryWhileLimited(() => kv.put(key, value, options));
        if (key === grantKey) await this.#keep(RECORD, value);
      },
      delete: async (key: string) => {
        await retryWhileLimited(() => kv.delete(key));
        // Whatever was revoked, the saved answer may hold it.
        this.#storage.kv.delete(ANSWER);
        if (key === grantKey) await this.#keep(RECORD, null);
      },
    };
    return methods as unknown as KVNamespace;
  }

  async saveAnswer(refreshToken: string, answer: string): Promise<void> {
    const sealed = await new CompactEncrypt(new TextEncoder().encode(answer))
      .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
      .encrypt(await keyFrom(refreshToken));
    await this.#keep(ANSWER, sealed);
  }

  /** Undefined unless the last refresh presented this very token. */
  async answerTo(refreshToken: string): Promise<Uint8Array | undefined> {
    const sealed = this.#storage.kv.get<string>(ANSWER);
    if (!sealed) return undefined;
    const opened = await compactDecrypt(sealed, await keyFrom(refreshToken)).catch(() => undefined);
    return opened?.plaintext;
  }

  #keep(row: string, value: string | null): Promise<void> {
    this.#storage.kv.put(row, value);
    return this.#storage.setAlarm(Date.now() + KEEP_MS);
  }
}

/** With a prefix, because KV holds the token's plain SHA-256. */
const keyFrom = async (token: string): Promise<Uint8Array> =>
  Uint8Array.fromHex(await sha256(`answer:${token}`));

async function retryWhileLimited(write: () => Promise<void>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write();
    } catch (error) {
      if (attempt === WRITE_ATTEMPTS || !String(error).includes("429")) throw error;
      await scheduler.wait(WRITE_INTERVAL_MS);
    }
  }
}

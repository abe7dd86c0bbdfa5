import type { Slot } from "../../catalog/paging.ts";
import { shardOf } from "../../catalog/storage/records.ts";
import { isRecord, parseExact } from "../../formats/json/exact.ts";
import type { Call } from "../core/call.ts";
import { ToolError } from "../core/tool-error.ts";
import { BASE64URL } from "../platform/base64url.ts";

/**
 * How a page's request differs from the one that the arguments make. A query's value is percent-encoded text, or a
 * list of such where the name repeats. Null takes a parameter out.
 */
export type Changes = Record<Slot, unknown>;

/** All that is remembered from one page to the next. */
export interface PagingState {
  changes: Changes;
  /** How many pages and records came before, and how many of the latest pages were empty. */
  pages: number;
  seen: number;
  empties: number;
  /** The total that the page before gave, or 0. */
  total: number;
  /** The API named this page itself, so it will name the next if there is one. */
  wasNamed: boolean;
  /** To detect repeats. In order: the first page, the previous page, its last id, then some earlier requests. */
  hashes: number[];
}

const MAC_BYTES = 8;
const HASH_BYTES = 3;
const encoder = new TextEncoder();

/** Short enough for a token to hold several. */
export const hashOf = (value: unknown): number => shardOf(JSON.stringify(value), 2 ** (8 * HASH_BYTES));

/** The `page` that leads to `state`, for this caller, tool and arguments alone. */
export async function writeToken(call: Call, state: PagingState): Promise<string> {
  const { changes, pages, seen, empties, total, wasNamed, hashes } = state;
  const payload = new Uint8Array([
    hashes.length,
    ...hashes.flatMap((hash) => [hash >> 16, hash >> 8, hash]),
    ...encoder.encode(JSON.stringify([pages, seen, empties, total, Number(wasNamed), changes]).slice(1, -1)),
  ]);
  return new Uint8Array([...(await macOf(call, payload)), ...payload]).toBase64(BASE64URL);
}

export async function readToken(call: Call, token: string): Promise<PagingState> {
  const bytes = bytesOf(token);
  const payload = bytes.slice(MAC_BYTES);
  const isOurs =
    payload.length > 0 &&
    crypto.subtle.timingSafeEqual(bytes.slice(0, MAC_BYTES), await macOf(call, payload));
  if (!isOurs) throw notThisPage();
  const view = new DataView(payload.buffer);
  const hashes = Array.from(
    { length: view.getUint8(0) },
    (_, index) => view.getUint32(1 + index * HASH_BYTES) >>> 8,
  );
  const text = new TextDecoder().decode(payload.subarray(1 + hashes.length * HASH_BYTES));
  const [pages, seen, empties, total, wasNamed, changes] = parseExact(`[${text}]`) as [
    number,
    number,
    number,
    number,
    number,
    Changes,
  ];
  return { changes, pages, seen, empties, total, wasNamed: wasNamed === 1, hashes };
}

export const notThisPage = (): ToolError =>
  new ToolError(
    "invalid",
    `This "more" does not belong to this call. Copy it exactly and repeat the same arguments, or leave it out to start again.`,
  );

function bytesOf(token: string): Uint8Array {
  try {
    return Uint8Array.fromBase64(token, BASE64URL);
  } catch {
    throw notThisPage();
  }
}

async function macOf({ env, server, caller, tool, input }: Call, payload: Uint8Array): Promise<Uint8Array> {
  // A Worker may have no owner key, but it always has object ids, which no caller is shown.
  const secret = encoder.encode(`${env.LIMITER.idFromName("paging")} ${env.POSTERN_KEY ?? ""}`);
  const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  // A public server knows a caller by address, which may change between two calls.
  const who = server.info.public ? null : caller.id;
  const message = JSON.stringify([who, server.info.name, tool.name, input, payload.toBase64()], sortKeys);
  return new Uint8Array(await crypto.subtle.sign("HMAC", key, encoder.encode(message)), 0, MAC_BYTES);
}

export const sortKeys = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

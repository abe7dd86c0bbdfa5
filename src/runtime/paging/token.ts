import { isRecord, parseExact } from "../../formats/json/exact.ts";
import type { Call } from "../core/call.ts";
import { ToolError } from "../core/tool-error.ts";

/**
 * How a page's request differs from the one that the arguments make, by slot. A query's or form's values are
 * text, or a list where the name repeats. Null takes a parameter out.
 */
export type Changes = Record<string, unknown>;

/** All that is remembered from one page to the next. */
export interface Position {
  changes: Changes;
  /** How many pages and records came before. */
  pages: number;
  seen: number;
  /** Hashes of the page before, of its last id, and of an earlier request that a loop would come back to. */
  marks: [page: number, lastId: number, request: number];
}

const MAC_BYTES = 8;
const MARK_BYTES = 12;
const BASE64URL = { alphabet: "base64url", omitPadding: true } as const;
const encoder = new TextEncoder();

/** The `page` that leads to `position`, for this caller, tool and arguments alone. */
export async function writeToken(call: Call, { changes, pages, seen, marks }: Position): Promise<string> {
  const payload = new Uint8Array([
    ...new Uint8Array(new Uint32Array(marks).buffer),
    ...encoder.encode(JSON.stringify([pages, seen, changes]).slice(1, -1)),
  ]);
  return new Uint8Array([...(await macOf(call, payload)), ...payload]).toBase64(BASE64URL);
}

export async function readToken(call: Call, token: string): Promise<Position> {
  const bytes = bytesOf(token);
  const payload = bytes.slice(MAC_BYTES);
  const isOurs =
    payload.length > MARK_BYTES &&
    crypto.subtle.timingSafeEqual(bytes.slice(0, MAC_BYTES), await macOf(call, payload));
  if (!isOurs) throw notThisPage();
  const text = new TextDecoder().decode(payload.subarray(MARK_BYTES));
  const [pages, seen, changes] = parseExact(`[${text}]`) as [number, number, Changes];
  const marks = [...new Uint32Array(payload.buffer, 0, MARK_BYTES / 4)] as Position["marks"];
  return { changes, pages, seen, marks };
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

const sortKeys = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

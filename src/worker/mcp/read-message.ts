import { readBounded } from "../http/read-bounded.ts";
import { Refusal } from "../http/refusal.ts";
import { parseExact } from "../json/exact.ts";

const MAX_REQUEST_BYTES = 4 * 1024 * 1024;
const decoder = new TextDecoder();

/** The request's JSON, parsed once for every layer that follows. */
export async function readMessage(request: Request): Promise<unknown> {
  const bytes = await readBounded(request, MAX_REQUEST_BYTES);
  if (!bytes) throw new Refusal(413, `The request is too large: the limit is ${MAX_REQUEST_BYTES} bytes.`);
  try {
    return parseExact(decoder.decode(bytes));
  } catch {
    throw new Refusal(400, "Parse error: the request body is not valid JSON.", { code: -32700 });
  }
}

import { readBounded } from "../../formats/http/read-bounded.ts";
import { parseExact } from "../../formats/json/exact.ts";
import { excessIn, measureJson } from "../../formats/json/measure.ts";
import { HttpError } from "../../runtime/core/http-error.ts";
import { ToolError } from "../../runtime/core/tool-error.ts";
import { MemoryBudget, noteMessageSize } from "../../runtime/limits/memory-budget.ts";

const MAX_REQUEST_BYTES = 4 * 1024 * 1024;
const BYTES_PER_VALUE = 32;
const decoder = new TextDecoder();

/** The request's JSON, parsed once for every layer that follows. */
export async function readMessage(request: Request): Promise<unknown> {
  const text = await readText(request);
  const size = measureJson(text);
  const excess = excessIn(size);
  if (excess) throw new HttpError(413, `The request ${excess}`);
  noteMessageSize(request, text.length + size.values * BYTES_PER_VALUE);
  try {
    return parseExact(text);
  } catch {
    throw new HttpError(400, "Parse error: the request body is not valid JSON.", { code: -32700 });
  }
}

async function readText(request: Request): Promise<string> {
  const budget = new MemoryBudget();
  try {
    const bytes = await readBounded(request, MAX_REQUEST_BYTES, budget.take);
    if (bytes) return decoder.decode(bytes);
    throw new HttpError(413, `The request is too large: the limit is ${MAX_REQUEST_BYTES} bytes.`);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    // A client that is still sending would see a broken connection, and not the reason.
    if (!request.bodyUsed) await request.body?.pipeTo(new WritableStream());
    throw new HttpError(503, error.message, { headers: { "Retry-After": "3" } });
  } finally {
    budget.release();
  }
}

import { isStreamType } from "../../formats/http/media-type.ts";
import { readBounded } from "../../formats/http/read-bounded.ts";
import { ToolError } from "../core/tool-error.ts";
import type { MemoryBudget } from "../limits/memory-budget.ts";

/** The runtime undoes only `gzip` and `br`. Any other would be shown as garbage, and could not be redacted. */
const UNDECODED = /deflate|zstd|compress|(?:gzip|br) *,|, *(?:gzip|br)/i;

/** The whole body. Whatever arrives is also put in `arrived`, which outlasts an error. */
export async function readBody(
  response: Response,
  maxBytes: number,
  budget: MemoryBudget,
  arrived: Uint8Array[],
): Promise<Uint8Array> {
  const body = await readBounded(decoded(response), maxBytes, budget.take, arrived);
  if (body) return body;
  throw new ToolError("too_large", `The API's response is too large: over ${maxBytes} bytes.`, {
    retry: "Ask for less, with a filter or a smaller page.",
  });
}

function decoded(response: Response): Response {
  const encoding = response.headers.get("content-encoding") ?? "";
  if (UNDECODED.test(encoding)) {
    throw new ToolError(
      "bad_response",
      "The API's response is compressed in a way that was not asked for. Tell the server's operator.",
    );
  }
  // RFC 9110, section 8.4.1: `x-gzip` is gzip, and case does not matter.
  const isOtherGzip = encoding !== "gzip" && /^(?:x-)?gzip$/i.test(encoding);
  return isOtherGzip ? new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))) : response;
}

/** Whether a body that `error` interrupted may be one that never ends, such as a log that is followed. */
export function mayBeEndless({ headers }: Response, { kind }: ToolError): boolean {
  if (headers.has("content-length")) return false;
  const isCutShort = kind === "too_large" || kind === "bad_response";
  return kind === "timeout" || (isCutShort && isStreamType(headers.get("content-type") ?? ""));
}

import { isTextResponse } from "../../formats/http/media-type.ts";
import { ToolError } from "../core/tool-error.ts";
import type { ToolValue } from "../core/tool-result.ts";
import type { Redactor } from "../redaction/redactor.ts";
import type { UpstreamResponse } from "../upstream/send.ts";

/** A byte order mark wins over the declared charset, as in the Encoding Standard. */
const UTF16_BY_BOM: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

const utf8 = new TextDecoder();

export function mediaTypeOf({ headers }: UpstreamResponse): string {
  return (headers.get("content-type") ?? "")
    .replace(/[;,].*/s, "")
    .trim()
    .toLowerCase();
}

/** The body as text, by its charset. Undefined where it is not text, unless `insist`. */
export function textOfBody(response: UpstreamResponse, insist: boolean): string | undefined {
  const type = mediaTypeOf(response);
  const declared = /;\s*charset="?([\w.:-]+)/i.exec(response.headers.get("content-type") ?? "")?.[1];
  const charset = UTF16_BY_BOM[response.body.subarray(0, 2).toHex()] ?? declared;
  const isText = insist || isTextResponse(type);
  if (!isText && type !== "" && (!declared || /^(?:image|audio|video)\//.test(type))) return undefined;
  try {
    const isUtf8 = !charset || charset.toLowerCase() === "utf-8";
    const decoder = isText && isUtf8 ? utf8 : new TextDecoder(charset, { fatal: !isText, ignoreBOM: false });
    return decoder.decode(response.body);
  } catch {
    return undefined;
  }
}

export function bytesOf(response: UpstreamResponse, redactor: Redactor): ToolValue {
  if (!redactor.isIdle && redactor.find(utf8.decode(response.body)).length > 0) {
    throw new ToolError("bad_response", "The API's response was withheld, because it holds a credential.");
  }
  const mediaType = redactor.redact(mediaTypeOf(response)) || "application/octet-stream";
  return { type: "bytes", value: response.body, mediaType };
}

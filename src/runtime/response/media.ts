import { encodingOf, isTextResponse } from "../../formats/http/media-type.ts";
import { ToolError } from "../core/tool-error.ts";
import type { ToolValue } from "../core/tool-result.ts";
import type { Redactor } from "../redaction/redactor.ts";
import type { UpstreamResponse } from "../upstream/send.ts";

/** A byte order mark wins over the declared charset, as in the Encoding Standard. */
const UTF16_BY_BOM: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** RFC 7303, section 3.2. */
const XML_ENCODING = /^<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?16)([\w.:-]+)/i;
const XML_DECLARATION_BYTES = 200;
/** Never text, whatever charset a framework adds to them. */
const BINARY_TYPE = /^(?:image|audio|video|font)\/|(?:pdf|zip|tar|protobuf|msgpack|cbor|wasm)$/;
/** A PDF may be all ASCII. Text has no control characters but spacing and the escape of a coloured log. */
// oxlint-disable-next-line no-control-regex
const BINARY_CONTENT = /^%PDF-|[\0-\x07\x0e-\x1a\x1c-\x1f]/;

const utf8 = new TextDecoder();

export const isJsonResponse = ({ mediaType }: UpstreamResponse): boolean => encodingOf(mediaType) === "json";

function charsetOf({ headers, body }: UpstreamResponse, type: string): string | undefined {
  return (
    UTF16_BY_BOM[body.subarray(0, 2).toHex()] ??
    /;\s*charset="?([\w.:-]+)/i.exec(headers.get("content-type") ?? "")?.[1] ??
    (type.endsWith("xml")
      ? XML_ENCODING.exec(utf8.decode(body.subarray(0, XML_DECLARATION_BYTES)))?.[1]
      : undefined)
  );
}

/** The body as text, by its charset. Undefined where it is not text, unless `insist`. */
export function textOfBody(response: UpstreamResponse, insist: boolean): string | undefined {
  const type = response.mediaType;
  const isText = insist || isTextResponse(type);
  if (!isText && BINARY_TYPE.test(type)) return undefined;
  const charset = charsetOf(response, type);
  try {
    const isUtf8 = !charset || charset.toLowerCase() === "utf-8";
    const decoder = isText && isUtf8 ? utf8 : new TextDecoder(charset, { fatal: !isText, ignoreBOM: false });
    const text = decoder.decode(response.body);
    return isText || !BINARY_CONTENT.test(text) ? text : undefined;
  } catch {
    return undefined;
  }
}

export function bytesOf(response: UpstreamResponse, redactor: Redactor): ToolValue {
  if (!redactor.isIdle && redactor.find(utf8.decode(response.body)).length > 0) {
    throw new ToolError("bad_response", "The API's response was withheld, because it holds a credential.");
  }
  const mediaType = redactor.redact(response.mediaType) || "application/octet-stream";
  return { type: "bytes", value: response.body, mediaType };
}

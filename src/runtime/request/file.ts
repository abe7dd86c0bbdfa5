import { isInRange, likelyTypes } from "../../formats/http/file-type.ts";
import { essenceOf, isMediaType, isRange } from "../../formats/http/media-type.ts";
import { isRecord } from "../../formats/json/exact.ts";
import { ToolError } from "../core/tool-error.ts";

const ANY_BYTES = "application/octet-stream";

export interface Upload {
  filename?: string;
  contentType: string;
  content: Uint8Array;
}

/** A file argument, as it is sent. `accepts` are the types that the document names, and `usual` its first. */
export function uploadOf(name: string, value: unknown, usual = ANY_BYTES, accepts = [usual]): Upload {
  const refuse = (why: string) => new ToolError("invalid", `${name} ${why}.`);
  const { filename, contentType, text, base64 } = isRecord(value)
    ? value
    : ({ base64: value } as Record<string, unknown>);
  if ((text === undefined) === (base64 === undefined)) throw refuse(`needs either "text" or "base64"`);
  if (text !== undefined && (typeof text !== "string" || !text.isWellFormed()))
    throw refuse("has a text that is not valid Unicode");
  if (filename !== undefined && (typeof filename !== "string" || !isFilename(filename)))
    throw refuse(`needs a "filename" that is not empty, and has no control character and no ".." folder`);
  const content = text === undefined ? decodeBase64(name, base64) : new TextEncoder().encode(text);
  const fits = (type: string) => accepts.some((range) => isInRange(type, range));

  if (contentType === undefined) {
    const likely = [...likelyTypes(content, filename), ...(text === undefined ? [] : ["text/plain"])];
    // A part with a file name of its own is typed as a browser would type it.
    const chosen = likely.find(fits) ?? (filename && usual === ANY_BYTES ? likely[0] : undefined);
    return { filename, content, contentType: chosen && chosen !== essenceOf(usual) ? chosen : usual };
  }
  if (typeof contentType !== "string" || !isMediaType(contentType) || isRange(contentType))
    throw refuse(`needs a "contentType" such as image/png`);
  if (!fits(contentType) && !fits(ANY_BYTES)) throw refuse(`must be of the type ${accepts.join(" or ")}`);
  return { filename, content, contentType };
}

const isFilename = (text: string): boolean => !/^$|\p{Cc}|(?:^|[/\\])\.\.(?:[/\\]|$)/u.test(text);

function decodeBase64(name: string, value: unknown): Uint8Array {
  try {
    // The decoder skips spaces, and would make bytes of "hello world". Base64 is only ever broken into lines.
    if (/\S +\S/.test(value as string)) throw new SyntaxError();
    return Uint8Array.fromBase64(value as string, {
      alphabet: /[-_]/.test(value as string) ? "base64url" : "base64",
    });
  } catch {
    throw new ToolError(
      "invalid",
      `${name} is sent as bytes, so it must be given as base64, or as an object such as {"text": "…"}.`,
    );
  }
}

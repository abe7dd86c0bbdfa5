/** A type and subtype, either of which may be `*`, then any parameters that a header can carry. */
const MEDIA_TYPE = /^[\w.+*!#$&^-]+\/[\w.+*!#$&^-]+( *;[ -~]*)?$/;

export const isMediaType = (text: string): boolean => MEDIA_TYPE.test(text);

/** Without parameters, in lower case. */
export const essenceOf = (mediaType: string): string => mediaType.replace(/;.*/s, "").trim().toLowerCase();

/** Text is sent in UTF-8, so under any other charset it would be misread. */
export const asUtf8 = (mediaType: string): string =>
  mediaType.replace(/(; *charset=)(?!"?utf-8)[^;]*/i, "$1utf-8");

export const isRange = (mediaType: string): boolean => essenceOf(mediaType).includes("*");

export const isFileType = (mediaType: string): boolean =>
  /^(image|audio|video|font)\/|\/vnd\.|(octet-stream|pdf|zip|tar|protobuf)$/.test(essenceOf(mediaType));

/** The subtypes outside `text/*` that are text. They may also end a longer one, as in `atom+xml`. */
const TEXT_SUBTYPES = "xml|yaml|csv|graphql|sql|javascript|toml";
const textTypesWith = (more: string): RegExp => new RegExp(`^text/|[/+-](?:${TEXT_SUBTYPES}|${more})$`);
const TEXT_REQUEST = textTypesWith(String.raw`yml|jwt|jose|sdp|sparql-\w+`);
const TEXT_RESPONSE = textTypesWith("json|ndjson|jsonl|json-seq|urlencoded");

/** How a request body of this type is written. */
export function encodingOf(
  mediaType: string,
): "json" | "jsonLines" | "form" | "multipart" | "text" | "bytes" {
  const essence = essenceOf(mediaType);
  if (/[/+-](ndjson|jsonl|jsonlines|json-lines)$/.test(essence)) return "jsonLines";
  if (/[/+-]json(-[\d.]+|-patch|-rpc)?$/.test(essence)) return "json";
  if (essence === "application/x-www-form-urlencoded") return "form";
  if (essence.startsWith("multipart/")) return "multipart";
  return TEXT_REQUEST.test(essence) ? "text" : "bytes";
}

/** Whether a response of this type is shown as text. */
export const isTextResponse = (essence: string): boolean => TEXT_RESPONSE.test(essence);

/** Whether a string with this `contentMediaType` holds text rather than raw bytes. */
export const isTextContent = (mediaType: string): boolean =>
  !["bytes", "multipart"].includes(encodingOf(mediaType)) || isTextResponse(essenceOf(mediaType));

/** A sequence of events or records, whose start is of use without its end. */
export const isStreamType = (mediaType: string): boolean =>
  encodingOf(mediaType) === "jsonLines" ||
  /(?:event-stream|json-seq|stream\+json)$/.test(essenceOf(mediaType));

/** Whether a form field or a multipart part of this type holds JSON. */
export const isJsonType = (mediaType = ""): boolean => /[/+]json\b/.test(mediaType);

/** Whether a body in this encoding can be an object with named fields. */
export const hasNamedFields = (encoding: ReturnType<typeof encodingOf>): boolean =>
  ["json", "form", "multipart"].includes(encoding);

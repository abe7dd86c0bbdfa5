import type { BodyFormat } from "../../catalog/request.ts";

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

export function encodingOf(mediaType: string): BodyFormat["encoding"] {
  const essence = essenceOf(mediaType);
  if (/[/+-](ndjson|jsonl|jsonlines|json-lines)$/.test(essence)) return "jsonLines";
  if (/[/+-]json(-[\d.]+|-patch|-rpc)?$/.test(essence)) return "json";
  if (essence === "application/x-www-form-urlencoded") return "form";
  if (essence.startsWith("multipart/")) return "multipart";
  const isText = /^text\/|[/+-](xml|ya?ml|csv|graphql|sql|jwt|jose|javascript|toml|sdp|sparql-\w+)$/.test(
    essence,
  );
  return isText ? "text" : "bytes";
}

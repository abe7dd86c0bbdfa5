import type { ContentBlock } from "@modelcontextprotocol/server";
import { counted } from "../../formats/text/format.ts";
import type { ToolResult } from "../../runtime/core/tool-result.ts";
import { textBlock } from "./result.ts";

/** Models refuse a whole conversation over an image of another type, or of over 5 MB as base64. */
const MODEL_IMAGE = /^image\/(?:png|jpeg|gif|webp)$/;
const MAX_IMAGE_BYTES = 3_750_000;

export function bytesBlock({
  value,
  mediaType: mimeType,
  server,
  tool,
}: ToolResult & { type: "bytes" }): ContentBlock {
  if (MODEL_IMAGE.test(mimeType) && value.length <= MAX_IMAGE_BYTES)
    return { type: "image", data: value.toBase64(), mimeType };
  if (Math.ceil(value.length / 3) * 4 > tool.output.maxOutputChars)
    return textBlock(
      `The API answered with ${counted(value.length, "byte")} of ${mimeType}, which is too large to show.`,
    );
  const data = value.toBase64();
  if (mimeType.startsWith("audio/")) return { type: "audio", data, mimeType };
  return { type: "resource", resource: { uri: `postern://${server}/${tool.name}`, mimeType, blob: data } };
}

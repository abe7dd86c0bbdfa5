import { lookup } from "mrmime";
import { essenceOf } from "./media-type.ts";

/** By a file's first bytes, in hex. */
const SIGNATURES: [RegExp, string][] = [
  [/^89504e47/, "image/png"],
  [/^ffd8ff/, "image/jpeg"],
  [/^47494638/, "image/gif"],
  [/^52494646.{8}57454250/, "image/webp"],
  [/^52494646.{8}57415645/, "audio/wav"],
  [/^(?:49492a00|4d4d002a)/, "image/tiff"],
  [/^255044462d/, "application/pdf"],
];

/** The types that a file's content and its name suggest, the surest first. */
export function likelyTypes(bytes: Uint8Array, filename = ""): string[] {
  const start = bytes.subarray(0, 12).toHex();
  const types = [SIGNATURES.find(([signature]) => signature.test(start))?.[1], lookup(filename)];
  return types.filter((type) => typeof type === "string");
}

/** `range` is a type, or has a star for either of its halves. */
export function isInRange(mediaType: string, range: string): boolean {
  const halves = essenceOf(mediaType).split("/");
  return essenceOf(range)
    .split("/")
    .every((half, index) => half === "*" || half === halves[index]);
}

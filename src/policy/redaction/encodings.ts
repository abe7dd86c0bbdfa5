import { layersOf } from "./escapes.ts";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** The CLI runs this too, and Node 22 has neither `toBase64` nor `toHex`. */
const latin1 = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

const utf16Bytes = (text: string): Uint8Array =>
  new Uint8Array(Uint16Array.from(text.split(""), (unit) => unit.charCodeAt(0)).buffer);

/** Inside longer base64 the bytes start at one of three offsets. These are the characters that they alone decide. */
function inBase64(bytes: Uint8Array): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const shifted = new Uint8Array(offset + bytes.length);
    shifted.set(bytes, offset);
    const form = btoa(latin1(shifted)).slice(
      Math.ceil((offset * 4) / 3),
      Math.floor((shifted.length * 4) / 3),
    );
    return [form, form.replaceAll("+", "-").replaceAll("/", "_"), form.replaceAll("+", " ")];
  });
}

export const base64Forms = (text: string): string[] => inBase64(encoder.encode(text));

/** How `value` reads in a text once that text's escapes are undone. */
export function textForms(value: string): string[] {
  return [
    // A value may hold what looks like an escape, which is then undone along with the real ones.
    ...new Set([value, value.replaceAll(" ", "+"), value.replaceAll("+", " ")])
      .values()
      .flatMap((form) => layersOf(form)),
    // Its UTF-8 bytes, read one by one as a header's are.
    latin1(encoder.encode(value)),
  ];
}

/** How the bytes of `value` are written: base64, hex, a list of numbers, and UTF-16 taken for UTF-8. */
export function byteForms(value: string): string[] {
  const bytes = encoder.encode(value);
  const utf16 = utf16Bytes(value);
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  // A client's secret is percent-encoded before it goes into Basic credentials.
  const percentEncoded = encodeURIComponent(value.toWellFormed());
  return [
    ...inBase64(bytes),
    ...(percentEncoded === value ? [] : base64Forms(percentEncoded)),
    // Without its last byte, little-endian ASCII is also found in big-endian text.
    ...inBase64(utf16.subarray(0, -1)),
    decoder.decode(utf16.subarray(0, -1)),
    hex,
    hex.replace(/..(?!$)/g, "$& "),
    bytes.join(","),
  ];
}

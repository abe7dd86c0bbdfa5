import { exactNumber } from "../../../formats/json/exact.ts";

export interface Block {
  type: string;
  text?: string;
  data?: string;
  mimeType?: string;
  resource?: { text?: string; blob?: string };
}

export interface Result {
  isError?: boolean;
  content: Block[];
}

/** Indented, if that changes nothing else: parsing would turn 1.10 into 1.1, and reorder numeric keys. */
function readable(text: string): string {
  try {
    const value = JSON.parse(text, (_key, parsed: unknown, context?: { source?: string }) =>
      typeof parsed === "number" && context?.source ? exactNumber(context.source) : parsed,
    ) as unknown;
    return JSON.stringify(value) === text ? JSON.stringify(value, null, 2) : text;
  } catch {
    return text;
  }
}

const make = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  fields: Partial<HTMLElementTagNameMap[Tag]>,
) => Object.assign(document.createElement(tag), fields);

/** What an upstream sent is only ever text, an image or a download. */
export function elementFor({ type, text, data, mimeType, resource }: Block): HTMLElement {
  if (type === "image") return make("img", { src: `data:${mimeType};base64,${data}`, alt: "The result" });
  const bytes = data ?? resource?.blob;
  if (bytes === undefined)
    return make("pre", { textContent: readable(text ?? resource?.text ?? ""), tabIndex: 0 });
  const href = `data:application/octet-stream;base64,${bytes}`;
  return make("a", { href, download: "result", textContent: "Download the result" });
}

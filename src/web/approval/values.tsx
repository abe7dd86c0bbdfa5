import { parseExact } from "../../formats/json/exact.ts";
import { digits } from "../../formats/text/format.ts";
import { hasRightToLeft, splitIsolated, visible } from "../../formats/text/visible.ts";

const JSON_STRING = /("[^"\\]*(?:\\.[^"\\]*)*")/;
const LONG_VALUE_CHARS = 300;

/** A guard's message, with each value kept from changing the order of its neighbours. */
export const Message = ({ text }: { text: string }) => (
  <>{splitIsolated(text).map((part, index) => (index % 2 ? <bdi>{visible(part)}</bdi> : visible(part)))}</>
);

function indented(text: string): string {
  try {
    return JSON.stringify(parseExact(text), null, 2);
  } catch {
    return text;
  }
}

/** A long string scrolls in a box of its own, so that it cannot push what follows it out of sight. */
function stringIn(text: string) {
  if (text.length <= LONG_VALUE_CHARS) return hasRightToLeft(text) ? <bdi>{text}</bdi> : text;
  return (
    <span class="long" data-size={`${digits(text.length)} characters`}>
      <bdi tabindex={0}>{text}</bdi>
    </span>
  );
}

/** JSON or text, whole, in a box of bounded height. */
export function Data({ heading, text }: { heading: string; text: string }) {
  const shown = visible(indented(text));
  const lines = shown.split("\n").length;
  return (
    <>
      <h2>
        {heading} {lines > 12 && <span class="muted">{digits(lines)} lines</span>}
      </h2>
      <pre tabindex={0}>
        {shown.split(JSON_STRING).map((part, index) => (index % 2 ? stringIn(part) : part))}
      </pre>
    </>
  );
}

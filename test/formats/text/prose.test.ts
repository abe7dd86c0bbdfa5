import { expect, test } from "vitest";
import { firstSentence, plainText } from "../../../src/formats/text/prose.ts";

test.each([
  ['<p>See <a href="x">this</a>.</p> <p>Use <code>a&amp;b</code></p>', "See this.\n\nUse `a&b`"],
  ["As <owner>/<repo>, where 1 < 2", "As <owner>/<repo>, where 1 < 2"],
  ["Wraps it in `<b>`.", "Wraps it in `<b>`."],
  ["One.  Two.\r\n\r\n\r\n- three\n", "One. Two.\n\n- three"],
])("plain text of %j", (given, want) => {
  expect(plainText(given)).toBe(want);
});

test.each([
  ["Lists the [open issues](https://example.com/a). More.", "Lists the open issues."],
  ["A place to look, e.g. Paris. More.", "A place to look, e.g. Paris."],
  ["**Required.** The name to use. More.", "Required. The name to use."],
  ["Add a pet\n\nAny owner may. More.", "Add a pet. Any owner may."],
  ["A heading with no stop\n\nMore.", "A heading with no stop"],
  ["word ".repeat(50), `${"word ".repeat(8).trim()}…`],
])("first sentence of %j", (given, want) => {
  expect(firstSentence(given, 40)).toBe(want);
});

import { expect, test } from "vitest";
import { cutAtWord, cutText } from "../../../src/formats/text/cut.ts";

test.each([
  [cutText, "abcdef", 6, "abcdef"],
  [cutText, "abcdef", 4, "abc…"],
  [cutText, "ab😀cd", 4, "ab…"],
  [cutAtWord, "one two three", 10, "one two…"],
  [cutAtWord, "a lengthyword", 8, "a lengt…"],
  [cutAtWord, "😀😀😀", 4, "😀…"],
])("%o of %s at %i", (cut, text, maxChars, want) => {
  expect(cut(text, maxChars)).toBe(want);
});

import { RE2JS } from "re2js";

/** A test that takes linear time, or undefined for a pattern that RE2 cannot run (lookahead, backreferences). */
export function compilePattern(source: string): ((text: string) => boolean) | undefined {
  try {
    const pattern = RE2JS.compile(RE2JS.translateRegExp(source));
    return (text) => pattern.test(text);
  } catch {
    return undefined;
  }
}

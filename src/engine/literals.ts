import { tokenizer, tokTypes } from "acorn";

/** Makes a BigInt of each integer literal that JavaScript would round, as it is in a tool's value. */
export function withExactLiterals(code: string): string {
  if (!/\d{16}/.test(code)) return code;
  let exact = "";
  let copied = 0;
  try {
    for (const { type, start, end } of tokenizer(code, { ecmaVersion: "latest" })) {
      const text = code.slice(start, end);
      if (type !== tokTypes.num || !/^[1-9]\d+$/.test(text) || Number.isSafeInteger(Number(text))) continue;
      exact += `${code.slice(copied, end)}n`;
      copied = end;
    }
  } catch {
    // The engine reports the syntax error, with its line.
  }
  return exact + code.slice(copied);
}

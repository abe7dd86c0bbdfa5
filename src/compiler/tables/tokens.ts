/** Counts in the o200k encoding. The tokenizer is slow to load, so it is imported on first use. */
export async function countTokens(text: string): Promise<number> {
  const tokenizer = await import("gpt-tokenizer/encoding/o200k_base");
  return tokenizer.countTokens(text, { disallowedSpecial: new Set() });
}

/** In the o200k encoding. Its tables take a while to load, so they wait until there is something to count. */
export async function countTokens(text: string): Promise<number> {
  const tokenizer = await import("gpt-tokenizer/encoding/o200k_base");
  return tokenizer.countTokens(text, { disallowedSpecial: new Set() });
}

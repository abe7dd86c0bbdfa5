/** Lower-case letters and digits, with dashes between words. Empty where `text` has none. */
export const slug = (text: string, maxLength: number): string =>
  (
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  )
    .join("-")
    .slice(0, maxLength)
    .replace(/-$/, "");

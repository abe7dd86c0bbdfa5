/** Spells out what would hide or reorder the text around it, so that a person decides on what is there. */
export function visible(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu, (hidden) =>
    hidden.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}

export function Problem({ text }: { text?: string }) {
  return text ? (
    <p class="notice bad" role="alert">
      {text}
    </p>
  ) : null;
}

export function KeyField({ label }: { label: string }) {
  return (
    <>
      <label for="key">{label}</label>
      <input id="key" name="key" type="password" autocomplete="off" required />
    </>
  );
}

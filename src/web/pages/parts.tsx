export function Problem({ text }: { text?: string }) {
  return text ? (
    <p class="notice bad" role="alert">
      {text}
    </p>
  ) : null;
}

export function KeyField({ label, autofocus }: { label: string; autofocus?: boolean }) {
  return (
    <>
      <label for="key">{label}</label>
      <input id="key" name="key" type="password" autocomplete="off" required autofocus={autofocus} />
    </>
  );
}

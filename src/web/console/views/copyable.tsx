import type { PropsWithChildren } from "hono/jsx";

/** `children` are further buttons. */
export const Copyable = ({ text, what, children }: PropsWithChildren<{ text: string; what: string }>) => (
  <div class="copyable">
    <pre>{text}</pre>
    <div class="buttons">
      <button type="button" class="small" data-action="copy" data-text={text} aria-label={`Copy ${what}`}>
        Copy
      </button>
      {children}
    </div>
  </div>
);

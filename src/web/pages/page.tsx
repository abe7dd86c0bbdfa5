import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import { HttpError } from "../../runtime/core/http-error.ts";
import sharedStyle from "./page.css";

export interface PageOptions {
  title: string;
  status?: number;
  wide?: boolean;
  /** More CSS. It is not escaped, so it must be our own. */
  style?: string;
  /** The path of a module on this origin, which may then fetch from this origin. */
  script?: string;
  /** Its form ends in a redirect to another site. Browsers hold each later hop to `form-action` too. */
  leavesSite?: boolean;
}

function policyOf({ script, leavesSite }: PageOptions, nonce: string): string {
  return [
    "default-src 'none'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
    "img-src data:",
    `style-src 'nonce-${nonce}'`,
    ...(script ? [`script-src 'nonce-${nonce}'`, "connect-src 'self'"] : []),
    ...(leavesSite ? [] : ["form-action 'self'"]),
  ].join("; ");
}

/** Every HTML answer goes through here, so none can be framed, cached or made to run a stranger's script. */
export function answerPage(options: PageOptions, content: Child): Response {
  const { title, status, wide, style = "", script } = options;
  const nonce = crypto.randomUUID();
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Postern`}</title>
        <link rel="icon" href="data:," />
        <style nonce={nonce}>{raw(sharedStyle + style)}</style>
        {script && <script type="module" src={script} nonce={nonce} />}
      </head>
      <body class={wide ? "wide" : undefined}>
        <header>Postern</header>
        <main>{content}</main>
      </body>
    </html>
  );
  return new Response(`<!doctype html>${page}`, {
    status,
    headers: {
      "Content-Type": "text/html; charset=utf-8",
      "Content-Security-Policy": policyOf(options, nonce),
      "Cache-Control": "no-store",
      // Under `no-referrer` a browser would post our own forms with `Origin: null`.
      "Referrer-Policy": "same-origin",
      "X-Content-Type-Options": "nosniff",
      "X-Frame-Options": "DENY",
      "X-Robots-Tag": "noindex",
    },
  });
}

/** A page that only says one thing. */
function answerMessage(status: number, title: string, message: string): Response {
  return answerPage(
    { title, status },
    <section class="card">
      <h1>{title}</h1>
      <p>{message}</p>
    </section>,
  );
}

/** A person reads these routes' refusals, so they come as a page. */
export async function showingErrors(title: string, answer: () => Promise<Response>): Promise<Response> {
  try {
    return await answer();
  } catch (error) {
    if (error instanceof HttpError) return answerMessage(error.status, title, error.message);
    throw error;
  }
}

/** 303, so that the browser does not post the form, and any key in it, again. */
export const seeOther = (location: string): Response =>
  new Response(null, { status: 303, headers: { Location: location, "Cache-Control": "no-store" } });

import { readBounded } from "../http/read-bounded.ts";
import { Refusal } from "../http/refusal.ts";

const MAX_FORM_BYTES = 16_384;

/**
 * The fields of a form that one of our own pages posted. A browser names the page's origin on every POST,
 * and no page can forge it. We set no cookie, so there is no session for a token to be tied to.
 */
export async function readOwnForm(request: Request): Promise<URLSearchParams> {
  if (request.headers.get("origin") !== new URL(request.url).origin)
    throw new Refusal(403, "This form was not sent from its own page. Open the link again.");
  const body = await readBounded(request, MAX_FORM_BYTES);
  if (!body) throw new Refusal(413, `The form is over ${MAX_FORM_BYTES} bytes.`);
  return new URLSearchParams(new TextDecoder().decode(body));
}

import { readBounded } from "../../formats/http/read-bounded.ts";
import { HttpError } from "../../runtime/core/http-error.ts";

const MAX_FORM_BYTES = 16_384;

/** A browser says where each POST comes from, and no page can forge that. Other programs say nothing. */
function isFromAnotherSite({ headers, url }: Request): boolean {
  const { origin } = new URL(url);
  return (
    (headers.get("origin") ?? origin) !== origin ||
    (headers.get("sec-fetch-site") ?? "same-origin") !== "same-origin"
  );
}

/** A form's fields, unless another site's page posted it. */
export async function readOwnForm(request: Request): Promise<URLSearchParams> {
  if (isFromAnotherSite(request))
    throw new HttpError(403, "This form was not sent from its own page. Open the link again.");
  const body = await readBounded(request, MAX_FORM_BYTES);
  if (!body) throw new HttpError(413, `The form is over ${MAX_FORM_BYTES} bytes.`);
  return new URLSearchParams(new TextDecoder().decode(body));
}

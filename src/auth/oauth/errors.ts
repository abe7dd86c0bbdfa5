import type { WorkerContext } from "../../runtime/core/context.ts";
import type { HttpError } from "../../runtime/core/http-error.ts";
import { askProvider } from "./provider.ts";

const ERROR_CODES: Record<number, string> = { 429: "too_many_requests", 503: "temporarily_unavailable" };

/** RFC 6749, 5.2. */
export const oauthError = (error: string, description: string, status = 400, headers = {}): Response =>
  Response.json(
    { error, error_description: description },
    { status, headers: { "Cache-Control": "no-store", ...headers } },
  );

/** Runs the provider, and gives whatever it throws in the form that OAuth clients read. */
export function answeringErrors(context: WorkerContext, answer: () => Promise<Response>): Promise<Response> {
  return askProvider(context, answer).catch(({ status, message, headers }: HttpError) =>
    oauthError(ERROR_CODES[status] ?? "invalid_request", message, status, headers),
  );
}

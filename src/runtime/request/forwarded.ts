import { bearerTokenIn } from "../../formats/http/bearer.ts";
import { isOurCredential, jwtHeadersOf } from "../../policy/credentials.ts";
import type { WorkerContext } from "../core/context.ts";
import { ToolError } from "../core/tool-error.ts";

const MAX_LENGTH = 8192;

/** A header of the MCP request, for `{{request.headers.<name>}}`. */
export function forwardedHeader(context: WorkerContext, name: string): string {
  const value = context.request.headers.get(name);
  const refuse = (why: string) => new ToolError("refused", `The MCP client's "${name}" header ${why}.`);
  if (!value) throw refuse("is missing, and this tool needs it");
  if (carriesCredential(context, value)) throw refuse("must not hold the key to this server");
  if (value.length > MAX_LENGTH) throw refuse(`is over ${MAX_LENGTH} characters`);
  return value;
}

/** Whether `text` holds anything that could sign this caller in, which must never go upstream. */
function carriesCredential({ request: { headers }, catalog }: WorkerContext, text: string): boolean {
  const names = ["x-api-key", "cf-access-client-secret", ...jwtHeadersOf(catalog.settings)];
  const presented = [bearerTokenIn(headers), ...names.map((name) => headers.get(name))];
  return isOurCredential(text) || presented.some((credential) => credential && text.includes(credential));
}

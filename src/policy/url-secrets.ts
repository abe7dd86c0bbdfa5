import type { Parameter } from "../catalog/request.ts";
import { requestsOf, type Tool } from "../catalog/tool.ts";
import { referencesIn } from "../catalog/value.ts";

const holdsCredential = (part: string | Parameter): boolean =>
  typeof part !== "string" &&
  (part.credential === true ||
    referencesIn(part.value).some(({ kind }) => kind === "secret" || kind === "requestHeader"));

/** The runtime's own span of a `fetch` holds its whole URL, and no code can change or hide that span. */
export const sendsCredentialIn = (place: "path" | "query", tool: Tool): boolean =>
  requestsOf(tool).some((plan) => plan[place]?.some(holdsCredential));

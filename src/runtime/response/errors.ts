import type { OutputPlan } from "../../catalog/tool.ts";
import { cutText } from "../../formats/text/cut.ts";
import { ToolError } from "../core/tool-error.ts";
import { redactionNotes, type Redactor } from "../redaction/redactor.ts";
import type { UpstreamResponse } from "../upstream/send.ts";
import { excerptOf } from "./excerpt.ts";
import { shownHeaders } from "./headers.ts";

const MAX_HEADERS = 10;
const MAX_HEADER_CHARS = 300;
const MAX_TARGET_CHARS = 2000;

/** What Cloudflare answers in place of an origin that it cannot reach. */
const ORIGIN_UNREACHABLE = new Set([521, 522, 523, 525, 526, 530]);

function adviceOn(
  { status, headers }: UpstreamResponse,
  isExplained: boolean,
): { meaning: string; retry?: string } {
  if (status === 401 || status === 403)
    return { meaning: "access was denied. If the arguments are right, tell the server's operator" };
  if (status === 404 || status === 410) return { meaning: "not found", retry: "Check the identifiers." };
  if (status === 408 || status === 499) return { meaning: "it stopped waiting", retry: "Try again later." };
  if (status < 500 && status !== 429) return { meaning: "it did not accept the request" };
  const seconds = /^\d{1,6}$/.exec(headers.get("retry-after") ?? "")?.[0];
  const retry = seconds ? `Wait ${seconds} seconds, then try again.` : "Try again later.";
  if (status === 429) return { meaning: "it is rate limiting this server", retry };
  if (!isExplained || seconds) return { meaning: "it has a fault of its own", retry };
  return {
    meaning: "it reports an error",
    retry: "If its message points at the request, correct that. Otherwise try again later.",
  };
}

/** For a status of 400 and up. */
export function upstreamError(response: UpstreamResponse, output: OutputPlan, redactor: Redactor): ToolError {
  const { status, url } = response;
  if (ORIGIN_UNREACHABLE.has(status))
    return new ToolError("unreachable", `The API is unreachable (${status}).`, { retry: "Try again later." });
  const excerpt =
    response.body.length === 0 ? "" : excerptOf(response, output, redactor).replaceAll(url.origin, "");
  const headers = Object.entries(shownHeaders(response, output, redactor)).map(([name, value]) =>
    cutText(`${name}: ${value.replaceAll(url.origin, "")}`, MAX_HEADER_CHARS),
  );
  const { meaning, retry } = adviceOn(response, excerpt !== "");
  const lines = [
    `The API answered ${status}: ${meaning}.`,
    excerpt,
    ...headers.slice(0, MAX_HEADERS),
    ...(redactor.hasFound ? redactionNotes(excerpt, ...headers) : []),
  ];
  return new ToolError("upstream_error", lines.filter(Boolean).join("\n"), { retry });
}

/** A redirect that was not followed. Its target is shown unless it may be an internal address. */
export function redirectError({ status, headers, url }: UpstreamResponse, redactor: Redactor): ToolError {
  const location = headers.get("location");
  const target = location ? URL.parse(redactor.redact(location), url.href) : null;
  const isPublic = target?.protocol === "https:" && target.origin !== url.origin;
  const where =
    target?.origin === url.origin ? ` to ${target.pathname}` : isPublic ? ` to ${target.href}` : "";
  const message = `The API answered ${status}, a redirect${cutText(redactor.redact(where), MAX_TARGET_CHARS)} that this tool does not follow.`;
  return new ToolError("redirected", message);
}

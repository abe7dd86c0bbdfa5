import { fetch, type Request, Response } from "miniflare";
import type { Operation } from "../../../compiler/openapi/api.ts";
import { randomKey } from "../../env/key.ts";
import { localVars, type Vars } from "../../env/vars.ts";
import { compileOne } from "../../project/compile.ts";
import { oneLine, withProgress } from "../../terminal/output.ts";
import { callInRuntime } from "../call/local.ts";
import { ask, isDenied } from "./probe.ts";

export interface Trial {
  tool: string;
  outcome: "works" | "unproven" | "wrong credential" | "wrong base URL" | "failed";
  message: string;
}

/** The last answer that the Worker got. The status is 0 if nothing answered. */
interface Answer {
  status: number;
  isHtml?: boolean;
  location?: string | null;
}

const EXCERPT_WIDTH = 160;

/** Makes one read through the built Worker, as a client would. `values` stand in for unset secrets. */
export async function tryRead(
  projectDir: string,
  name: string,
  read: Operation,
  { baseUrl = read.serverUrl ?? "", values }: { baseUrl?: string; values: Vars },
): Promise<Trial> {
  const { project, server } = await compileOne(projectDir, name);
  const call = { project: projectDir, server: name, tool: read.toolName, input: {} };
  const vars = { ...values, ...(await localVars(call, project)) };
  const answers: Answer[] = [];
  let isForToken = false;
  async function outbound(request: Request): Promise<Response> {
    isForToken = request.method === "POST";
    const response = await fetch(request, { redirect: "manual" }).catch(() => undefined);
    const isHtml = response?.headers.get("content-type")?.includes("html") && !read.accept?.includes("html");
    answers.push({ status: response?.status ?? 0, isHtml, location: response?.headers.get("location") });
    if (!response) return new Response(null, { status: 523 });
    // `fetch` has decoded the body.
    const headers = [...response.headers].filter(([header]) => !/^content-(?:encoding|length)$/.test(header));
    return new Response(response.body, { status: response.status, headers });
  }
  const result = await withProgress(`Calling ${read.toolName}…`, () =>
    callInRuntime(call, project, randomKey(), { vars, outbound }),
  );

  const text = oneLine(result.content.find((block) => block.type === "text")?.text ?? "", EXCERPT_WIDTH);
  const trial = (outcome: Trial["outcome"], message: string): Trial => ({
    tool: read.toolName,
    outcome,
    message,
  });
  const secrets = Object.keys(server.info.secrets).join(" and ");
  const { status, isHtml } = answers.at(-1) ?? {};
  const spec = `specs/${name}.yaml`;
  const isSentToLogin = answers.some(({ location }) => /log-?in|sign[-_]?in|authorize/i.test(location ?? ""));

  if (status === undefined) return trial("failed", `Nothing was sent. ${text}`);
  if (isDenied(status) || isSentToLogin || (isForToken && status === 400)) {
    const cause = secrets ? `refused ${secrets}. Check its value, and auth` : "wants a credential. Set auth";
    return trial(
      "wrong credential",
      `The API ${cause} in ${spec}. ${isSentToLogin ? "It redirects to a login." : text}`,
    );
  }
  if (status === 0 || status === 404 || status === 405 || (isHtml && status < 400)) {
    const cause =
      status === 0 ? "cannot be reached" : status < 400 ? "answered with a web page" : `answered ${status}`;
    return trial(
      "wrong base URL",
      `${baseUrl}${read.path} ${cause}. Check the base URL, api.baseUrl in ${spec}.`,
    );
  }
  if (result.isError) return trial("failed", text);
  return secrets && (await ask(baseUrl, read))?.ok
    ? trial(
        "unproven",
        `${read.toolName} works, but it does without ${secrets} too, so that is untested: ${text}`,
      )
    : trial("works", `${read.toolName} works: ${text}`);
}

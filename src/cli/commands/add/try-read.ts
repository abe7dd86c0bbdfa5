import { fetch, type Request, Response } from "miniflare";
import { secretNamesIn } from "../../../catalog/request.ts";
import type { Operation } from "../../../compiler/openapi/api.ts";
import type { ListedServer } from "../../../compiler/tables/listing-mode.ts";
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

const isLogin = (location?: string | null) => /log-?in|sign[-_]?in|authorize/i.test(location ?? "");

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
  const { sent, unsent } = secretsFor(server, read);
  const { status, isHtml } = answers.at(-1) ?? {};
  const spec = `specs/${name}.yaml`;
  const isSentToLogin = answers.some(({ location }) => isLogin(location));

  if (status === undefined) return trial("failed", `Nothing was sent. ${text}`);
  if (isDenied(status) || isSentToLogin || (isForToken && status === 400)) {
    const cause = sent
      ? `refused ${sent}. Check its value, and auth`
      : "wants a credential, and none was sent. Set auth";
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
  const works = `${read.toolName} works`;
  const toTest = `To test it, give "postern call" a tool that needs it.`;
  if (!sent) {
    return unsent
      ? trial(
          "unproven",
          `${works}, but it sends no credential, so ${unsent} is untested. ${toTest} The read gave: ${text}`,
        )
      : trial("works", `${works} without a credential: ${text}`);
  }
  // Only a refusal of the same read without the credential shows that the API looked at it.
  const bare = await ask(baseUrl, read);
  if (bare && (isDenied(bare.status) || isLogin(bare.headers.get("location")))) {
    const rest = unsent && ` It does not send ${unsent}, so that is untested.`;
    return trial("works", `${works} with ${sent}, and is refused without.${rest} The read gave: ${text}`);
  }
  const without = bare ? `the API answers ${bare.status}` : "nothing answers";
  return trial(
    "unproven",
    `${works}, but ${sent} is untested: without it, ${without}. ${toTest} The read gave: ${text}`,
  );
}

/** The names of the server's secrets that this read sends, and of the others. */
function secretsFor({ info, tools }: ListedServer, { toolName }: Operation) {
  const plan = tools.find(({ tool }) => tool.name === toolName)?.tool.request;
  const sent = plan ? secretNamesIn(plan) : [];
  const unsent = Object.keys(info.secrets).filter((name) => !sent.includes(name));
  return { sent: sent.join(" and "), unsent: unsent.join(" and ") };
}

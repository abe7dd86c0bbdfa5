import { fetch, type Request, Response } from "miniflare";
import { OWNER_KEY_SECRET, STORAGE_KEY_SECRET } from "../../../catalog/settings.ts";
import type { Project } from "../../../compiler/project.ts";
import type { TestCall } from "../../../compiler/tests/test-case.ts";
import { readBounded } from "../../../formats/http/read-bounded.ts";
import { randomKey } from "../../env/key.ts";
import { temporaryKeyFor } from "../../env/temporary-key.ts";
import type { Vars } from "../../env/vars.ts";
import { workerOf } from "../../project/compile.ts";
import { CliError } from "../../terminal/error.ts";
import { capture, type CapturedRequest, isAddedByRuntime } from "../../workerd/capture.ts";
import { startRuntime } from "../../workerd/runtime.ts";
import { type Answer, approvalLinkIn, send, tokenIn } from "./call.ts";

/** A request and its response, with the real credentials still in them. */
export interface Exchange {
  request: CapturedRequest;
  status: number;
  headers: Record<string, string>;
  body: Buffer;
}

export interface RealCall {
  answer: Answer;
  exchanges: Exchange[];
  isConfirmed: boolean;
  /** Two requests were under way at once, so their order means nothing. */
  overlaps: boolean;
}

interface Setting {
  projectDir: string;
  project: Project;
  vars: Vars;
  /** Throws unless the user agrees. */
  confirm: (question: string) => Promise<void>;
}

const MAX_BODY_MEGABYTES = 5;
/** A preview ends with how to call again, and the token. */
const LINES_FOR_A_MODEL = 2;

/** Makes the call on the real network, and keeps what passed. */
export async function callForReal(
  call: TestCall,
  { projectDir, project, vars, confirm }: Setting,
): Promise<RealCall> {
  const exchanges: Exchange[] = [];
  let running = 0;
  let overlaps = false;
  let failure: CliError | undefined;

  async function outbound(request: Request): Promise<Response> {
    if (running++ > 0) overlaps = true;
    try {
      const exchange = await forward(request);
      exchanges.push(exchange);
      const { status, headers, body } = exchange;
      return new Response(body.length > 0 ? body : null, { status, headers });
    } catch (error) {
      const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
      failure ??= new CliError(
        `The request to ${new URL(request.url).origin} could not be recorded: ${cause?.code ?? message}.`,
      );
      return new Response(null, { status: 502 });
    } finally {
      running--;
    }
  }

  const owner = randomKey();
  const key = call.as ? temporaryKeyFor(project, call.as, owner) : owner;
  const { url, miniflare } = await startRuntime({
    files: workerOf(projectDir, project),
    vars: { ...vars, [OWNER_KEY_SECRET]: owner, [STORAGE_KEY_SECRET]: "" },
    outbound,
  });
  try {
    let answer = await send(url, key, call);
    const token = tokenIn(answer);
    if (token && approvalLinkIn(answer, url))
      throw new CliError(
        `This call waits for a person's approval, so it is not recorded. Write its test with "confirm: true".`,
      );
    if (token) {
      await confirm(answer.text.split("\n").slice(0, -LINES_FOR_A_MODEL).join("\n").trim());
      answer = await send(url, key, call, token);
    }
    if (failure) throw failure;
    if (running > 0) throw new CliError("The API did not answer in time, so there is nothing to record.");
    return { answer, exchanges, isConfirmed: token !== undefined, overlaps };
  } finally {
    await miniflare.dispose();
  }
}

/** The Worker decides which redirects to follow. */
async function forward(sent: Request): Promise<Exchange> {
  const bytes = await sent.clone().arrayBuffer();
  const response = await fetch(sent.url, {
    method: sent.method,
    headers: [...sent.headers].filter(([name]) => !isAddedByRuntime(name)),
    body: bytes.byteLength > 0 ? bytes : undefined,
    redirect: "manual",
  });
  const body = await readBounded(response as unknown as globalThis.Response, MAX_BODY_MEGABYTES * 1e6);
  if (!body) throw new Error(`its response is over ${MAX_BODY_MEGABYTES} MB`);
  // `fetch` has undone the compression.
  const headers = [...response.headers].filter(
    ([name]) => !isAddedByRuntime(name) && name !== "content-encoding",
  );
  return {
    request: await capture(sent),
    status: response.status,
    headers: Object.fromEntries(headers),
    body: Buffer.from(body),
  };
}

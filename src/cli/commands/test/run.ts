import { type Request, Response } from "miniflare";
import type { CannedResponse, TestCase } from "../../../compiler/tests/test-case.ts";
import { request as requestPage } from "../../client/http.ts";
import { asksForToken, capture, type CapturedRequest, MASKED_GRANT } from "../../workerd/capture.ts";
import { startRuntime } from "../../workerd/runtime.ts";
import type { TestBuild } from "./build.ts";
import { type Answer, approvalLinkIn, send, tokenIn } from "./call.ts";
import { isSameUrl } from "./match.ts";

/** What a test's call did. */
export interface Outcome {
  answer: Answer;
  requests: CapturedRequest[];
  /** The requests for which no response was left. */
  unanswered: CapturedRequest[];
  unused: CannedResponse[];
  /** What the call said when it asked to be confirmed. */
  question?: string;
}

/** Runs in a Worker of its own, which has no network and leaves nothing behind. */
export async function run(build: TestBuild, test: Omit<TestCase, "expect">): Promise<Outcome> {
  const requests: CapturedRequest[] = [];
  const unanswered: CapturedRequest[] = [];
  const unused = [...test.responses];

  async function outbound(sent: Request): Promise<Response> {
    const request = await capture(sent);
    if (asksForToken(request)) return Response.json(MASKED_GRANT);
    requests.push(request);
    const index = unused.findIndex((each) => each.for === undefined || isSameUrl(each.for, request.url));
    const [canned] = index < 0 ? [] : unused.splice(index, 1);
    if (canned) return new Response(canned.body, { status: canned.status, headers: canned.headers });
    unanswered.push(request);
    return new Response("The test has no response for this request.", { status: 501 });
  }

  const vars = { ...build.variables, ...test.env, ...build.secrets };
  const { url, miniflare } = await startRuntime({ files: build.files, vars, outbound });
  try {
    const key = test.as === undefined ? build.owner : (build.keys.get(test.as) ?? "");
    const first = await send(url, key, test);
    const token = test.confirm ? tokenIn(first) : undefined;
    if (!token) return { answer: first, requests, unanswered, unused };

    const link = approvalLinkIn(first, url);
    const body = new URLSearchParams({ key: build.approver, decision: "approve" });
    if (link) await (await requestPage(link, { method: "POST", body })).text();
    return { answer: await send(url, key, test, token), question: first.text, requests, unanswered, unused };
  } finally {
    await miniflare.dispose();
  }
}

import { type Ask, httpClient, repeat, sseClient, textOf } from "../harness/client.ts";
import { listen } from "../harness/listen.ts";
import { buildWorker, OWNER_KEY } from "../harness/project.ts";
import { median, quantile } from "../harness/statistics.ts";
import { startWorker } from "../harness/workerd.ts";

const SESSIONS = 1000;
const CALLS_PER_SESSION = 3;
const IN_FLIGHT = 50;
const WARM_UP_CALLS = 200;
const TIMED_CALLS = 500;
const LOST_AFTER_MS = 30_000;

const specFor = (upstream: string) => ({
  specVersion: 1,
  tools: [
    {
      name: "echo",
      description: "Answers with its word.",
      input: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
      http: { url: `${upstream}/{{input.word}}` },
    },
  ],
});

/** The call's milliseconds. The client itself throws on an answer that it did not ask for. */
async function echo(ask: Ask, word: string): Promise<number> {
  const lost = Promise.withResolvers<never>();
  const timer = setTimeout(() => lost.reject(new Error(`The answer to ${word} was lost.`)), LOST_AFTER_MS);
  const startedAt = performance.now();
  const answer = await Promise.race([ask("tools/call", { name: "echo", arguments: { word } }), lost.promise]);
  clearTimeout(timer);
  if (textOf(answer) !== `/${word}`) throw new Error(`${word} was answered with ${textOf(answer)}`);
  return performance.now() - startedAt;
}

/** One call at a time, by turns, so that both transports meet the same noise. */
async function addedLatency(server: string) {
  const overHttp = httpClient(`${server}/mcp`, OWNER_KEY);
  const overSse = await sseClient(`${server}/sse`, OWNER_KEY);
  const turns: [http: number, sse: number][] = [];
  await repeat(WARM_UP_CALLS + TIMED_CALLS, 1, async () =>
    turns.push([await echo(overHttp, "http"), await echo(overSse, "sse")]),
  );
  const timed = turns.slice(WARM_UP_CALLS);
  const added = timed.map(([http, sse]) => sse - http);
  return [
    { name: "Streamable HTTP call, median", value: median(timed.map(([http]) => http)), unit: "ms" },
    { name: "Added by SSE, median", value: median(added), unit: "ms" },
    { name: "Added by SSE, 95th percentile", value: quantile(added, 0.95), unit: "ms" },
  ];
}

async function manySessions(server: string) {
  const sessions: Ask[] = [];
  await repeat(SESSIONS, IN_FLIGHT, async () => sessions.push(await sseClient(`${server}/sse`, OWNER_KEY)));
  let delivered = 0;
  await repeat(SESSIONS * CALLS_PER_SESSION, IN_FLIGHT, async (turn) => {
    await echo(sessions[turn % SESSIONS] as Ask, `call-${turn}`);
    delivered++;
  });
  return [
    { name: "Sessions open at once", value: sessions.length, unit: "sessions" },
    { name: "Answers, each on its own stream, none lost", value: delivered, unit: "answers" },
  ];
}

/** Throws if any answer is lost, repeated or delivered to another session. */
export async function benchSse(): Promise<{ name: string; value: number; unit: string }[]> {
  const upstream = await listen((request, response) =>
    response.setHeader("content-type", "text/plain").end(request.url),
  );
  const files = await buildWorker({
    "postern.yaml": "rateLimit: off",
    "specs/api.json": specFor(upstream.url),
  });
  const worker = await startWorker({ files, vars: { POSTERN_KEY: OWNER_KEY } });
  try {
    const server = `${worker.url}/api`;
    return [...(await addedLatency(server)), ...(await manySessions(server))];
  } finally {
    await worker.stop();
    upstream.close();
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Serving } from "../harness/serving.ts";
import { medians, type Row } from "../harness/statistics.ts";
import type { Case } from "./warm.ts";

type Start = Awaited<ReturnType<Case["prepare"]>>;

/** The medians of what `measure` reports, over `rounds` in which the cases take turns. */
async function inTurns(cases: Case[], rounds: number, measure: (start: Start, each: Case) => Promise<Row[]>) {
  const samples: Row[] = [];
  for (let round = 0; round < rounds; round++) {
    for (const each of cases) samples.push(...(await measure(await each.prepare(), each)));
  }
  return medians(samples);
}

/** From starting the process to its first answer to a call. */
export const measureStart = (cases: Case[], rounds: number): Promise<Row[]> =>
  inTurns(cases, rounds, async (start, { name, exchange }) => {
    const startedAt = performance.now();
    const server = await start();
    await exchange(server.ask, 0);
    const rows = [
      { name: `start to first answer, ${name}`, value: performance.now() - startedAt, unit: "ms" },
      { name: `CPU until then, ${name}`, value: server.cpuMicros() / 1000, unit: "ms CPU" },
      { name: `memory then, ${name}`, value: server.residentMegabytes(), unit: "MB" },
    ];
    await server.stop();
    return rows;
  });

/** The CPU time so far, once the threads that compile and collect in the background have gone quiet. */
async function settled(server: Serving): Promise<number> {
  for (let before = 0; ;) {
    const now = server.cpuMicros();
    if (now - before < 50) return now;
    before = now;
    await sleep(20);
  }
}

/** The first request that a new isolate gets, without its start-up, which Cloudflare counts apart. */
export const measureFirst = (cases: Case[], rounds: number): Promise<Row[]> =>
  inTurns(cases, rounds, async (start, { name, exchange }) => {
    const server = await start();
    const before = await settled(server);
    await exchange(server.ask, 0);
    const value = (server.cpuMicros() - before) / 1000;
    await server.stop();
    return [{ name: `first ${name}`, value, unit: "ms CPU" }];
  });

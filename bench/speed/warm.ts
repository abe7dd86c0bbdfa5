import { type Ask, repeat } from "../harness/client.ts";
import type { Serving } from "../harness/serving.ts";
import { medians, type Row } from "../harness/statistics.ts";
import type { Exchange } from "./sides.ts";

export interface Case<Server = Serving> {
  name: string;
  /** Builds what it needs, and gives the function that starts its server. */
  prepare(): Promise<() => Promise<Server & { ask: Ask }>>;
  exchange: Exchange;
}

export type Timed = Pick<Serving, "cpuMicros" | "stop">;

const IN_FLIGHT = 8;
const WARM_UP_MICROS = 3_000_000;
const ROUND_MICROS = 200_000;

/** Makes requests until the server has spent `micros` of CPU time, and gives the time for each. */
async function spend(micros: number, server: Timed & { ask: Ask }, exchange: Exchange): Promise<number> {
  const before = server.cpuMicros();
  let count = 0;
  let spent = 0;
  for (
    let batch = IN_FLIGHT;
    batch >= IN_FLIGHT;
    batch = Math.min(count, ((micros - spent) * count) / spent)
  ) {
    const requests = Math.ceil(batch);
    await repeat(requests, IN_FLIGHT, (turn) => exchange(server.ask, turn));
    count += requests;
    spent = server.cpuMicros() - before;
  }
  return spent / count;
}

/**
 * Each case's median CPU time for a request. Each has a process of its own, and they take
 * turns, so that whatever else the machine does falls on all alike.
 */
export async function measureWarm(cases: Case<Timed>[], rounds: number): Promise<Row[]> {
  const running = [];
  const samples: Row[] = [];
  try {
    for (const { name, prepare, exchange } of cases) {
      const start = await prepare();
      const server = await start();
      running.push({ name, server, exchange });
      await spend(WARM_UP_MICROS, server, exchange);
    }
    for (let round = 0; round < rounds; round++) {
      for (const { name, server, exchange } of running)
        samples.push({ name, value: await spend(ROUND_MICROS, server, exchange), unit: "µs CPU" });
    }
    return medians(samples);
  } finally {
    await Promise.all(running.map(({ server }) => server.stop()));
  }
}

import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";

/** A server in a process of its own, on loopback. */
export interface Serving {
  url: string;
  pid: number;
  /** Since the process started, over all its threads, user and system. */
  cpuMicros(): number;
  residentMegabytes(): number;
  stop(): Promise<void>;
}

/** Linux's scheduler counts nanoseconds, where `ps` and `/proc/<pid>/stat` count hundredths of a second. */
export function cpuMicrosOf(pid: number): number {
  if (process.platform !== "linux") throw new Error("CPU time is read from /proc, so this needs Linux.");
  let nanos = 0;
  for (const thread of readdirSync(`/proc/${pid}/task`)) {
    nanos += parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"));
  }
  return nanos / 1000;
}

export function serving(child: ChildProcess, port: number): Serving {
  const { pid = 0 } = child;
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  return {
    url: `http://127.0.0.1:${port}`,
    pid,
    cpuMicros: () => cpuMicrosOf(pid),
    residentMegabytes: () =>
      Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024,
    async stop() {
      process.off("exit", kill);
      if (kill()) await once(child, "exit");
    },
  };
}

// Each server and folder is cleaned up when this process exits, which a signal alone would skip.
process.setMaxListeners(100);
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));

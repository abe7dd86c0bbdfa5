import { once } from "node:events";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { inTime, type Trial } from "./rig.ts";

const MAX_HEAP_MB = 1024;
const MAX_MS = 180_000;

/** The `trial` that a module exports, in a thread whose memory is capped and which can be stopped if it hangs. */
export const inThread =
  (module: string): Trial =>
  async (size) => {
    const thread = new Worker(new URL(import.meta.url), {
      workerData: { module, size },
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB, stackSizeMb: 1 },
    });
    const [report] = await inTime(module, once(thread, "message"), MAX_MS).finally(() => thread.terminate());
    return report as string;
  };

if (workerData?.module) {
  void import(workerData.module).then(async ({ trial }) =>
    parentPort?.postMessage(await trial(workerData.size)),
  );
}

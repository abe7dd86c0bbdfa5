import { linearGrowth } from "./growth.ts";
import { manyLargeBodies } from "./memory.ts";
import { mixedCalls } from "./mixed.ts";
import { badRequests } from "./requests.ts";
import type { Trial } from "./rig.ts";
import { scriptWrites } from "./script-writes.ts";
import { runawayScripts } from "./scripts.ts";
import { inThread } from "./thread.ts";
import { badUpstreams } from "./upstreams.ts";

export const TRIALS: Record<string, Trial> = {
  upstreams: badUpstreams,
  requests: badRequests,
  memory: manyLargeBodies,
  scripts: runawayScripts,
  "script-writes": scriptWrites,
  mixed: mixedCalls,
  specs: inThread("./specs.ts"),
  fuzz: inThread("./fuzz.ts"),
  growth: linearGrowth,
};

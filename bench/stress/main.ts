// Bounded, and on loopback. Takes the names of the trials to run; all by default. Exits 1 on any breach.
import { createRequire } from "node:module";
import { packageFolder } from "../on-demand.ts";
import { TRIALS } from "./trials.ts";

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TRIALS);
if (!names.every((name) => Object.hasOwn(TRIALS, name))) {
  console.error(`Usage: npm run stress -- [${Object.keys(TRIALS).join("] [")}]`);
  process.exit(2);
}

// The workerd that Wrangler brings cannot yet hold an isolate to a limit on memory. This one can.
process.env.MINIFLARE_WORKERD_PATH = createRequire(import.meta.url)(packageFolder("workerd")).default;

let breaches = 0;
for (const [name, trial] of Object.entries(TRIALS).filter(([name]) => names.includes(name))) {
  const startedAt = performance.now();
  const report = await trial("full").then(
    (seen) => `ok      ${name}: ${seen}`,
    (error: Error) => `BREACH ${++breaches} ${name}: ${error.message}`,
  );
  console.log(`${report} (${Math.round((performance.now() - startedAt) / 1000)} s)`);
}
process.exit(breaches > 0 ? 1 : 0);

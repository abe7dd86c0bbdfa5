import assert from "node:assert/strict";
import { listen } from "../harness/listen.ts";
import { call, type Trial, withRig, withSecret, wordTool } from "./rig.ts";

const RUNAWAYS = [
  `for (;;);`,
  `for (;;) await 1;`,
  `for (;;) console.log("x");`,
  `/^(a+)+$/.test("a".repeat(60) + "b");`,
  `for (;;) "x".repeat(1e7);`,
  `for (;;) String(7n ** 100000n);`,
  `const list = Array.from({ length: 1e5 }, (_, i) => (i * 7919) % 1000); for (;;) list.toSorted();`,
  `const kept = []; for (;;) kept.push({});`,
  `const deeper = () => deeper() + 1; deeper();`,
  `for (;;) await call("get", { word: "large" });`,
  `for (let n = 0; ; n++) await call("get_" + n).catch(() => {});`,
  `await new Promise(() => {});`,
];

const HOARD = `const kept = Array.from({ length: 30 }, () => new Uint8Array(1e6).fill(1)); await call("get", { word: "a" }); return kept.length;`;

/** Scripts that never end, and many that are large at once: each is answered, and the isolate lives. */
export const runawayScripts: Trial = async (size) => {
  const large = JSON.stringify("x".repeat(1_000_000));
  const upstream = await listen((request, response) => {
    response.setHeader("content-type", "application/json");
    response.end(request.url?.endsWith("large") ? large : "{}");
  });
  const spec = { ...withSecret(upstream.url), scripts: true, tools: [wordTool(upstream.url, "get")] };

  return withRig({ "specs/api.json": spec }, async (rig) => {
    const run = (code: string) => call(rig.ask, "run_read_script", { code });
    let slowestMs = 0;
    for (const code of size === "full" ? RUNAWAYS : RUNAWAYS.slice(0, 1)) {
      const startedAt = performance.now();
      assert.match((await run(code)).text, /^The script stopped/, code);
      slowestMs = Math.max(slowestMs, performance.now() - startedAt);
      assert.equal((await run("return 1")).text, "1", `After ${code}`);
    }

    const atOnce = size === "full" ? 40 : 4;
    const results = await Promise.all(Array.from({ length: atOnce }, () => run(HOARD)));
    for (const { text } of results) assert.match(text, /^30$|busy/);
    assert.equal((await run(HOARD)).text, "30", "One large script alone was refused.");
    const served = results.filter(({ isError }) => !isError).length;
    return `the slowest runaway was refused in ${Math.round(slowestMs)} ms; ${served} of ${atOnce} scripts of 30 MB at once were served`;
  }).finally(upstream.close);
};

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Ask, httpClient, repeat, sseClient } from "../harness/client.ts";
import { listen } from "../harness/listen.ts";
import { call, type Rig, SECRET, type Trial, withRig, withSecret, wordTool } from "./rig.ts";

const SIZES = {
  quick: { keys: 5, calls: 600, evictEveryMs: 200 },
  full: { keys: 50, calls: 100_000, evictEveryMs: 10_000 },
};
const IN_FLIGHT = 32;
const SLOW_AT_ONCE = 2;
const MAX_GROWTH_MB = 5;

const keyOf = (index: number) => `postern_stress-key-${index}-0123456789abcdefghijklmnopqrstuvwxyz`;
const hashOf = (index: number) => createHash("sha256").update(keyOf(index)).digest("hex");
const ownSecretOf = (index: number) => `${SECRET}${index}.`;

/** What the upstream has seen: the only witness of what was really sent. */
class Ledger {
  readonly breaches: string[] = [];
  readonly #counts = new Map<string, number>();

  count = (what: string): number => this.#counts.get(what) ?? 0;

  add(what: string, change: number, atMost: number): void {
    this.#counts.set(what, this.count(what) + change);
    if (this.count(what) > atMost) this.breaches.push(`${what}: ${this.count(what)}, over ${atMost}`);
  }
}

/** A word is `<key>-<turn>`. The API echoes it and the credential, which must be that key's own. */
function startApi(ledger: Ledger, quota: number) {
  return listen(async ({ url = "", method, headers }, response) => {
    const [, tool, word = ""] = url.split("/");
    const key = parseInt(word);
    if (headers["x-key"] !== ownSecretOf(key)) ledger.breaches.push(`${word} came with another's credential`);
    if (method === "POST") ledger.add(`writes of ${word}`, 1, 1);
    if (tool === "scarce") ledger.add(`scarce calls of key ${key}`, 1, quota);
    if (tool === "slow") {
      ledger.add(`slow calls of key ${key} at once`, 1, SLOW_AT_ONCE);
      await sleep(5);
      ledger.add(`slow calls of key ${key} at once`, -1, SLOW_AT_ONCE);
    }
    response.writeHead(tool === "failing" ? 400 : 200, { "content-type": "application/json" });
    response.end(JSON.stringify({ word, credential: headers["x-key"] }));
  });
}

function projectOf(upstream: string, keys: number[], quota: number) {
  const raised = { perMinute: 1_000_000, concurrency: 100 };
  const post = { http: { method: "POST" } };
  return {
    "postern.yaml": {
      rateLimit: raised,
      keys: keys.map((key) => ({
        name: `key-${key}`,
        sha256: hashOf(key),
        servers: ["api"],
        secrets: { SECRET: `SECRET_${key}` },
      })),
    },
    "specs/api.json": {
      ...withSecret(upstream),
      defaults: { rateLimit: raised },
      tools: [
        wordTool(upstream, "read"),
        wordTool(upstream, "failing"),
        wordTool(upstream, "write", post),
        wordTool(upstream, "guarded", { ...post, confirm: true }),
        wordTool(upstream, "scarce", { rateLimit: { perDay: quota } }),
        wordTool(upstream, "slow", { rateLimit: { concurrency: SLOW_AT_ONCE } }),
      ],
    },
  };
}

/** One key's calls. Each answer must be this call's own, or the one refusal that it may meet. */
function stepsOf(ledger: Ledger, tally: { calls: number }) {
  async function expect(
    ask: Ask,
    tool: string,
    input: { word: unknown; confirmation?: string },
    refusal?: RegExp,
  ) {
    tally.calls++;
    const { text } = await call(ask, tool, input);
    const isOwn = text.includes(`{"word":"${input.word}","credential":"[redacted]"}`);
    assert.ok(isOwn || refusal?.test(text), `${tool} of ${input.word} gave: ${text}`);
    return text;
  }
  const wrote = (word: string) => assert.equal(ledger.count(`writes of ${word}`), 1, `The write of ${word}`);
  const read = (ask: Ask, word: string) => expect(ask, "read", { word });

  return [
    ...Array<typeof read>(12).fill(read),
    (ask: Ask, word: string) => expect(ask, "failing", { word }),
    (ask: Ask) => expect(ask, "read", { word: 1 }, /^Invalid arguments/),
    (ask: Ask, word: string) => expect(ask, "write", { word }).then(() => wrote(word)),
    (ask: Ask, word: string) =>
      Promise.all([1, 2, 3].map(() => expect(ask, "scarce", { word }, /\(perDay\)/))),
    (ask: Ask, word: string) =>
      Promise.all([1, 2, 3].map(() => expect(ask, "slow", { word }, /\(concurrency\)/))),
    ...Array<typeof read>(5).fill(read),
    async (ask: Ask, word: string) => {
      const confirmation = /^confirmation: (\S+)$/m.exec(
        await expect(ask, "guarded", { word }, /^confirmation:/m),
      )?.[1];
      await Promise.all([1, 2].map(() => expect(ask, "guarded", { word, confirmation }, /already used/)));
      wrote(word);
    },
  ];
}

async function clientsOf(rig: Rig, key: number) {
  const sse = await sseClient(`${rig.url}/api/sse`, keyOf(key));
  const over = (era: "2025" | "2026") => httpClient(`${rig.url}/api/mcp`, keyOf(key), era);
  return { key, asks: [over("2025"), over("2026"), sse], session: sse.sessionId };
}

/** Many keys on every transport, while their limiters and sessions are evicted. */
export const mixedCalls: Trial = async (size) => {
  const keys = Array.from({ length: SIZES[size].keys }, (_, key) => key);
  const { calls, evictEveryMs } = SIZES[size];
  const quota = Math.ceil(calls / keys.length / 50);
  const ledger = new Ledger();
  const upstream = await startApi(ledger, quota);
  const vars = Object.fromEntries(keys.map((key) => [`SECRET_${key}`, ownSecretOf(key)]));

  const run = async (rig: Rig) => {
    const callers = await Promise.all(keys.map((key) => clientsOf(rig, key)));
    const tally = { calls: 0, turns: 0, evictions: 0 };
    const steps = stepsOf(ledger, tally);
    const pick = <T>(list: T[], turn: number) => list[turn % list.length] as T;

    // The counts of keys, transports and steps share no factor, so every combination comes up.
    const callUntil = (total: number) =>
      repeat(IN_FLIGHT, IN_FLIGHT, async () => {
        while (tally.calls < total) {
          const turn = tally.turns++;
          const { key, asks } = pick(callers, turn);
          await pick(steps, turn)(pick(asks, turn), `${key}-${turn}`);
        }
      });
    const evictUntil = async (total: number, className: string, name: string) => {
      while (tally.calls < total) {
        // Eviction waits for the object to fall idle, and fails for one that is not in memory.
        await rig.evict(className, name).then(
          () => tally.evictions++,
          () => {},
        );
        await sleep(evictEveryMs);
      }
    };

    const heaps = [];
    for (const share of size === "full" ? [0.25, 0.5, 0.75, 1] : [1]) {
      const evicting = callers.flatMap(({ key, session }) => [
        evictUntil(calls * share, "Limiter", `key:${hashOf(key)}`),
        evictUntil(calls * share, "SseSession", session),
      ]);
      await Promise.all([callUntil(calls * share), ...evicting]);
      if (size === "full") heaps.push(Number((await rig.heapMegabytes()).toFixed(1)));
    }
    assert.deepEqual(ledger.breaches.slice(0, 3), []);
    for (const key of keys)
      assert.equal(ledger.count(`scarce calls of key ${key}`), quota, `Key ${key}'s quota`);
    assert.ok(tally.evictions > 0, "No object was evicted.");
    // Caches, which are all bounded, fill during the first half.
    const [, halfway = 0, , atEnd = 0] = heaps;
    assert.ok(atEnd < halfway + MAX_GROWTH_MB, `The heap grew: ${heaps.join(", ")} MB`);
    return `${tally.calls} calls from ${keys.length} keys, ${tally.evictions} evictions; heap in MB after each quarter: ${heaps.join(", ")}`;
  };
  return withRig(projectOf(upstream.url, keys, quota), run, vars).finally(upstream.close);
};

import assert from "node:assert/strict";
import { listen } from "../harness/listen.ts";
import { call, type Trial, withRig, withSecret, wordTool } from "./rig.ts";

const WRITES_EACH = 5;
/** How a script's last line ends it, and what it must then say of its writes. */
const ENDINGS = [
  { code: `return 1`, report: /\b5 writes made/ },
  { code: `throw new Error("no")`, report: /\b5 writes made/ },
  { code: `for (;;);`, report: /CPU limit[^]*\b5 writes made/ },
  { code: `const kept = []; for (;;) kept.push(new Uint8Array(1e6));`, report: /memory[^]*\b5 writes made/ },
  { code: `await call("post", {word: id + "-broken"})`, report: /\b5 writes made[^]*\b1 write may have/ },
  { code: `await call("post", {word: id + "-dropped"})`, report: /\b5 writes made[^]*\b1 write may have/ },
];

const writesBy = (tool: string, id: string) =>
  `const id = "${id}"; await Promise.all(Array.from({length: ${WRITES_EACH}}, (_, n) => call("${tool}", {word: id + "-" + n})));`;

/** Many scripts write at once, end in every way, and race for their confirmations: no write is doubled or untold. */
export const scriptWrites: Trial = async (size) => {
  const received: string[] = [];
  const upstream = await listen((request, response) => {
    const word = request.url?.split("/").at(-1) ?? "";
    received.push(word);
    if (word.endsWith("dropped")) return void request.socket.destroy();
    response.writeHead(word.endsWith("broken") ? 503 : 200, { "content-type": "application/json" }).end("{}");
  });
  const http = { method: "POST" };
  const tools = [
    wordTool(upstream.url, "post", { http }),
    wordTool(upstream.url, "guarded", { http, confirm: true }),
  ];
  const sentBy = (id: string) => received.filter((word) => word.startsWith(`${id}-`)).length;

  return withRig({ "specs/api.json": { ...withSecret(upstream.url), scripts: true, tools } }, async (rig) => {
    const run = (code: string, confirmation?: string) =>
      call(rig.ask, "run_write_script", { code, confirmation });

    async function endIn({ code, report }: (typeof ENDINGS)[number], id: string) {
      const { text } = await run(`${writesBy("post", id)}\n${code}`);
      if (/busy/.test(text) && sentBy(id) === 0) return;
      assert.match(text, report, code);
      assert.equal(sentBy(id), WRITES_EACH + Number(code.includes("call(")), code);
    }

    async function raceToConfirm(id: string) {
      const code = writesBy("guarded", id);
      const { text } = await run(code);
      assert.equal(sentBy(id), 0, "A guarded write was made without its confirmation.");
      const token = /confirmation: (\S+)$/.exec(text)?.[1];
      if (!token) return assert.match(text, /busy/);
      const results = await Promise.all(Array.from({ length: 4 }, () => run(code, token)));
      assert.equal(results.filter(({ isError }) => !isError).length, 1, "One token must succeed once.");
      assert.equal(sentBy(id), WRITES_EACH);
    }

    const rounds = Array.from({ length: size === "full" ? 4 : 1 }, (_, round) => [
      raceToConfirm(`batch${round}`),
      ...ENDINGS.map((ending, index) => endIn(ending, `script${round}x${index}`)),
    ]).flat();
    await Promise.all(rounds);
    assert.ok(received.length > 0, "Every script was refused.");
    assert.equal(new Set(received).size, received.length, "A write was sent twice.");
    return `${rounds.length} scripts at once sent ${received.length} writes, none twice`;
  }).finally(upstream.close);
};

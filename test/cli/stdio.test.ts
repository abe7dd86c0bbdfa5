import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { tmpdir } from "node:os";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createServer } from "node:http";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { notesSpec, POLLING, project } from "./support.ts";

/** Note 0 never answers. */
async function notes() {
  const seen = [];
  const api = createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    if (request.url === "/notes/0") response.on("close", () => seen.push("hung up"));
    else response.setHeader("content-type", "application/json").end(`{"text":"a\u2028b"}`);
  }).listen(0, "127.0.0.1");
  await once(api, "listening");
  onTestFinished(() => api.close().closeAllConnections());
  const host = `127.0.0.1:${api.address().port}`;
  const folder = project({
    "specs/notes.yaml": notesSpec({ url: `http://${host}`, host }),
    ".dev.vars": "NOTES_KEY=k3y-for-the-notes-api\n",
  });
  return { seen, folder };
}

async function commandIn(folder) {
  const { clients } = await folder.json(["connect", "notes", "--client", "claude-desktop"]);
  return { ...JSON.parse(clients[0].text).mcpServers.notes, cwd: tmpdir(), stderr: "ignore" };
}

const info = { name: "test", version: "1" };
const capabilities = { elicitation: {} };

const eras = {
  async "2026-07-28"(command, answer) {
    const client = new Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
    client.setRequestHandler("elicitation/create", answer);
    onTestFinished(() => client.close());
    await client.connect(new StdioClientTransport(command));
    return { call: (params, options) => client.callTool(params, options), client };
  },
  async "2025-11-25"(command, answer) {
    const client = new OldClient(info, { capabilities });
    client.setRequestHandler(ElicitRequestSchema, answer);
    onTestFinished(() => client.close());
    await client.connect(new OldTransport(command));
    return { call: (params, options) => client.callTool(params, undefined, options), client };
  },
};

const YES = { action: "accept", content: { confirm: true } };

test.each(Object.keys(eras))(
  "a client of %s, set up by connect, confirms, approves, follows and cancels",
  async (era) => {
    const { seen, folder } = await notes();
    const answers = [YES, { action: "decline" }];
    const { call } = await eras[era](await commandIn(folder), async () => answers.shift());
    expect((await call({ name: "erase" })).isError).toBeFalsy();

    const declined = (await call({ name: "erase" })).content[0].text;
    const [, key] = /POSTERN_KEY=(\w+)/.exec(folder.read(".dev.vars"));
    const body = new URLSearchParams({ key, decision: "approve" });
    expect((await fetch(/http:\S+\/approve\/[\w.-]*\w/.exec(declined)[0], { method: "POST", body })).ok).toBe(
      true,
    );
    const [, confirmation] = /confirmation: (\S+)/.exec(declined);
    expect((await call({ name: "erase", arguments: { confirmation } })).isError).toBeFalsy();

    const controller = new AbortController();
    const options = { signal: controller.signal, onprogress: () => controller.abort("seen progress") };
    await expect(call({ name: "get_note", arguments: { id: 0 } }, options)).rejects.toThrow("seen progress");
    await vi.waitFor(
      () => expect(seen).toEqual(["DELETE /notes", "DELETE /notes", "GET /notes/0", "hung up"]),
      POLLING,
    );
  },
  120_000,
);

test("a session that has ended is opened again, and still asks", async () => {
  const { folder } = await notes();
  const command = { ...(await commandIn(folder)), env: { POSTERN_SSE_IDLE_SECONDS: "1" } };
  const { call } = await eras["2025-11-25"](command, async () => YES);
  await sleep(3000);
  expect((await call({ name: "erase" })).isError).toBeFalsy();
}, 120_000);

test("copies share one key, write only MCP, keep numbers exact and end with their input", async () => {
  const { seen, folder } = await notes();
  const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_note","arguments":{"id":0.12345678901234567891},"_meta":{"x":"\u2028"}}}`;
  const input = `not json\r\n\n${call}\r\n[{"jsonrpc":"2.0","id":2,"method":"ping"}]`;
  for (const { code, stdout, stderr } of await Promise.all(
    [1, 2].map(() => folder.run(["stdio", "notes"], { input })),
  )) {
    const answers = stdout
      .trim()
      .split("\n")
      .flatMap((line) => JSON.parse(line));
    expect(code).toBe(0);
    expect(answers.sort((a, b) => a.id - b.id)).toMatchObject([
      { id: null, error: { code: -32700 } },
      { id: 1, result: { content: [{ text: `{"text":"a\u2028b"}` }] } },
      { id: 2, result: {} },
    ]);
    await expect(fetch(/http:\S+\//.exec(stderr)[0])).rejects.toThrow("fetch failed");
  }
  expect(seen).toEqual(["GET /notes/0.12345678901234567891", "GET /notes/0.12345678901234567891"]);
  expect(folder.read(".dev.vars").match(/POSTERN_KEY=/g)).toHaveLength(1);
}, 120_000);

test("workerd ends even when the client kills its server outright", async () => {
  const { folder } = await notes();
  const { command, args } = await commandIn(folder);
  const child = spawn(command, args);
  onTestFinished(() => child.kill());
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  await vi.waitFor(() => expect(stderr).toContain("serving"), POLLING);
  child.kill("SIGKILL");
  await vi.waitFor(
    () => expect(fetch(/http:\S+\//.exec(stderr)[0])).rejects.toThrow("fetch failed"),
    POLLING,
  );
}, 120_000);

test.each(Object.keys(eras))(
  "a call that is running when a client of %s closes is named in the log",
  async (era) => {
    const { seen, folder } = await notes();
    const log = openSync(folder.path("log"), "w");
    onTestFinished(() => closeSync(log));
    const { call, client } = await eras[era]({ ...(await commandIn(folder)), stderr: log }, async () => YES);
    await call({ name: "erase" });
    const cutOff = call({ name: "get_note", arguments: { id: 0 } }).catch(() => {});
    await vi.waitFor(() => expect(seen).toContain("GET /notes/0"), POLLING);
    await client.close();
    await cutOff;
    expect(folder.read("log").match(/before a call of \w+/g)).toEqual(["before a call of get_note"]);
  },
  120_000,
);

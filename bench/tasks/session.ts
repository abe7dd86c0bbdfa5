import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { appendFileSync, writeFileSync } from "node:fs";
import type { SideResults } from "./report.ts";
import type { ReadyTask } from "./task.ts";

const CALL_TIMEOUT_MS = 600_000;

const tokensIn = (text: string): number => encode(text, { disallowedSpecial: new Set() }).length;
const unused = () => ({ calls: 0, argumentTokens: 0, resultTokens: 0 });

/** The client's commands for one side. Writes `<stem>.json` and the transcript, `<stem>.jsonl`. */
export async function openSession(client: Client, tasks: ReadyTask[], stem: string) {
  const tools = (await client.listTools()).tools.map(({ name, description, inputSchema, annotations }) =>
    JSON.stringify({ name, description, inputSchema, annotations }),
  );
  const listing = [client.getInstructions() ?? [], tools].flat().join("\n\n");
  const results: SideResults = { listingTokens: tokensIn(listing), taskCount: tasks.length, tasks: [] };
  const save = () => writeFileSync(`${stem}.json`, JSON.stringify(results, null, 2));
  const record = (entry: object) => appendFileSync(`${stem}.jsonl`, `${JSON.stringify(entry)}\n`);
  save();
  record({ listing });

  let task: ReadyTask | undefined;
  let used = unused();

  function openTask(): ReadyTask {
    if (!task) throw new Error(`No task is open. Run "next" first.`);
    return task;
  }

  return {
    tools: () => listing,

    next() {
      task = tasks[results.tasks.length];
      if (!task) return "No tasks are left.";
      record({ task: task.id, text: task.text });
      return `Task ${results.tasks.length + 1} of ${tasks.length}: ${task.text}`;
    },

    async call(name: string, json: string) {
      const [{ id }, usage, input] = [openTask(), used, JSON.parse(json)];
      const text = await client
        .callTool({ name, arguments: input }, undefined, { timeout: CALL_TIMEOUT_MS })
        .then((result) => {
          const { content, isError } = result as CallToolResult;
          const blocks = content.map((block) => (block.type === "text" ? block.text : `[${block.type}]`));
          return [...(isError ? ["[error]"] : []), ...blocks].join("\n");
        }, String);
      const [argumentTokens, resultTokens] = [tokensIn(JSON.stringify(input)), tokensIn(text)];
      usage.calls++;
      usage.argumentTokens += argumentTokens;
      usage.resultTokens += resultTokens;
      record({ task: id, tool: name, input, result: text, argumentTokens, resultTokens });
      return text;
    },

    async answer(answer: string) {
      const { id, kind, check } = openTask();
      task = undefined;
      const verdict = await check(answer);
      record({ task: id, answer, ...verdict });
      results.tasks.push({ id, kind, isRight: verdict.isRight, ...used });
      used = unused();
      save();
      return "Recorded.";
    },
  };
}

export type Session = Awaited<ReturnType<typeof openSession>>;

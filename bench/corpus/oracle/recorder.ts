import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { startRuntime } from "../../../src/cli/workerd/runtime.ts";
import { buildProject, type Build } from "../../../src/compiler/build.ts";
import { listen } from "../../harness/listen.ts";
import { inProject, type ProjectFiles } from "../../harness/project.ts";
import { argumentsOf, type Call } from "./calls.ts";
import type { Node } from "./document.ts";

/** A document in which the operation of `calls[n]` has the id `sampled<n>`. */
export interface Subject {
  name: string;
  document: Node;
  calls: Call[];
}

export interface Observed {
  /** The listed `inputSchema`; undefined if the operation did not become a tool. */
  listed?: Node;
  request?: Request;
  /** The tool's result, or why the operation was skipped. */
  text: string;
}

function build(subjects: Subject[], baseUrl: string): Promise<Build> {
  const files: ProjectFiles = { "postern.yaml": "rateLimit: off" };
  for (const [index, { document }] of subjects.entries()) {
    const api = { document: `openapi/${index}.json`, baseUrl, expose: { operations: ["sampled*"] } };
    files[`specs/${api.document}`] = document;
    files[`specs/api${index}.json`] = { specVersion: 1, listing: "full", api };
  }
  return inProject(files, (dir) => buildProject(dir));
}

/** The built Worker, in workerd, with every subject's API replaced by one server on loopback. */
export async function startRecorder(subjects: Subject[]) {
  const requests: Request[] = [];
  const upstream = await listen(async (incoming, response) => {
    const body = await buffer(incoming);
    const init = { method: incoming.method, headers: incoming.headers as Record<string, string> };
    requests.push(new Request(upstream.url + incoming.url, body.length > 0 ? { ...init, body } : init));
    response.writeHead(204).end();
  });

  const { files, problems, servers } = await build(subjects, upstream.url);
  if (!files) throw new Error(JSON.stringify(problems.all.filter(({ severity }) => severity === "error")));
  const key = randomUUID();
  const { url, miniflare } = await startRuntime({ files, vars: { POSTERN_KEY: key } });

  async function* observe(subject: Subject): AsyncGenerator<Observed & { call: Call }> {
    const name = `api${subjects.indexOf(subject)}`;
    const skipped = servers.find(({ info }) => info.name === name)?.skipped;
    const client = new Client({ name: "oracle", version: "1.0.0" });
    const requestInit = { headers: { "x-api-key": key } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/${name}/mcp`), { requestInit }));
    const { tools } = await client.listTools();
    for (const [index, call] of subject.calls.entries()) {
      const tool = tools.find((listed) => listed.name === `sampled${index}`);
      if (!tool) {
        const label = `${call.method.toUpperCase()} ${call.path}`;
        yield { call, text: skipped?.find(({ operation }) => operation === label)?.reason ?? "" };
        continue;
      }
      const { content } = await client.callTool({ name: tool.name, arguments: argumentsOf(call) });
      const text = content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
      yield { call, listed: tool.inputSchema, request: requests.splice(0)[0], text };
    }
    await client.close();
  }

  return {
    observe,
    async [Symbol.asyncDispose]() {
      await miniflare.dispose();
      upstream.close();
    },
  };
}

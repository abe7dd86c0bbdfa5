import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFolder } from "../../on-demand.ts";
import type { Access } from "../servers.ts";
import type { Json } from "../task.ts";
import { CLIENT_INFO } from "./side.ts";

const QUIET = {
  DO_NOT_TRACK: "1",
  EXECUTOR_DISABLE_INTEGRATIONS_FETCH: "1",
  EXECUTOR_DISABLE_UPDATE_CHECK: "1",
};

async function connect(dir: string): Promise<Client> {
  const client = new Client(CLIENT_INFO);
  const command = join(`${packageFolder("executor")}-${process.platform}-${process.arch}`, "bin/executor");
  const env = { ...QUIET, HOME: dir, XDG_DATA_HOME: dir };
  await client.connect(new StdioClientTransport({ command, args: ["mcp"], cwd: dir, env }));
  return client;
}

/** Calls one of executor's own tools, and approves it as its user would. */
async function configure(client: Client, path: string, input: object): Promise<void> {
  const call = async (name: string, args: Record<string, string>): Promise<Json> =>
    (await client.callTool({ name, arguments: args }, undefined, { timeout: 600_000 })).structuredContent;
  let outcome = await call("execute", {
    code: `return await tools.executor.${path}(${JSON.stringify(input)})`,
  });
  while (outcome.executionId)
    outcome = await call("resume", { executionId: outcome.executionId, action: "accept" });
  if (!outcome.result?.ok) throw new Error(`${path} failed: ${JSON.stringify(outcome).slice(0, 2000)}`);
}

/** `executor mcp`, with an integration for each server, whose writes do not pause for approval. */
export async function startExecutor(accesses: Access<string>[], dir: string) {
  mkdirSync(join(dir, "executor"));
  const secrets = Object.fromEntries(accesses.map(({ name, token }) => [name, token]));
  writeFileSync(join(dir, "executor/auth.json"), JSON.stringify(secrets));

  const setup = await connect(dir);
  for (const { name, baseUrl, document, scheme } of accesses) {
    const headers = { Authorization: [`${scheme} `, { type: "variable", name: "token" }] };
    await configure(setup, "openapi.addSpec", {
      spec: { kind: "blob", value: document },
      slug: name,
      baseUrl,
      authenticationTemplate: [{ slug: "key", type: "apiKey", headers }],
    });
    const connection = { owner: "org", name: "main", integration: name, template: "key" };
    await configure(setup, "coreTools.connections.create", {
      ...connection,
      from: { provider: "file", id: name },
    });
    await configure(setup, "coreTools.policies.create", {
      owner: "org",
      pattern: `${name}.*`,
      action: "approve",
    });
  }
  await setup.close();

  // Its tool's description names the integrations that it had at the start of the session.
  const client = await connect(dir);
  const pid = (client.transport as StdioClientTransport).pid ?? 0;
  return { client, pid, stop: () => client.close() };
}

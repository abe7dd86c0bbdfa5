// The usual way to write an MCP server on Workers. In its favour, the schemas are made only once.
import { McpServer } from "@modelcontextprotocol/server";
import { createMcpHandler } from "agents/mcp/server";
import { env } from "cloudflare:workers";
import { z } from "zod";

const tools = Array.from({ length: Number(env.TOOL_COUNT) }, (_, index) => ({
  name: `tool_${index}`,
  description: "Finds one record by its id.",
  inputSchema: z.object({ id: z.number().int() }),
}));

async function call({ id }) {
  const headers = { authorization: `Bearer ${env.API_TOKEN}` };
  const response = await fetch(`${env.API_URL}/pet/${id}`, { headers });
  return { content: [{ type: "text", text: await response.text() }] };
}

function createServer() {
  const server = new McpServer({ name: "stock", version: "1.0.0" });
  for (const { name, description, inputSchema } of tools)
    server.registerTool(name, { description, inputSchema }, call);
  return server;
}

export default { fetch: createMcpHandler(createServer) };

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { installConda } from "../support/conda.ts";
import { OWNER_KEY, startPostern } from "../support/postern.ts";
import { startUpstream } from "../support/upstream.ts";

const python = join(await installConda("python-sdk", ["python=3.12", "mcp=1.28.1"]), "python");
const upstream = await startUpstream(({ path }) => ({ json: { path } }));
const getOrder = {
  name: "get_order",
  description: "Gets an order.",
  input: { properties: { id: { type: "string" } }, required: ["id"] },
  http: { url: `${upstream.url}/orders/{{input.id}}` },
};
const postern = await startPostern({ "specs/shop.json": { specVersion: 1, tools: [getOrder] } });
afterAll(() => Promise.all([postern.close(), upstream.close()]));

test.each(["/shop/mcp", "/shop/mcp/", "/shop/sse", "/shop/sse/"])(
  "with its default settings, the Python SDK signs in, lists, calls and refreshes at %s",
  async (path) => {
    const args = [join(import.meta.dirname, "client.py"), postern.url + path, OWNER_KEY];
    const { stdout } = await promisify(execFile)(python, args, { timeout: 50_000 });
    expect(JSON.parse(stdout)).toEqual({
      authMethod: "client_secret_basic",
      tools: ["get_order"],
      results: [{ path: "/orders/1" }, { path: "/orders/2" }],
      signIns: 1,
      accessTokens: 2,
    });
  },
);

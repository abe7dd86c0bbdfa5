import { createHash } from "node:crypto";
import { startRuntime, WORKER_NAME } from "../../src/cli/workerd/runtime.ts";
import { buildProject } from "../../src/compiler/build.ts";
import { bundle } from "../../src/compiler/bundle.ts";
import { PACKAGE_DIR } from "../../src/compiler/package.ts";
import { connect } from "./clients.ts";
import { inProject } from "./project.ts";

export const OWNER_KEY = "owner-key-for-tests-0123456789abcdef";

export const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/**
 * Builds these project files and runs the Worker in workerd. Limits are off unless `postern.yaml` is given.
 * `wrapper` is the source of a module that stands in front of the Worker, and imports it as `./built.js`.
 * `entry` is the source of a user's own Worker, which imports `postern` and `./catalog.js`. It takes the place of ours.
 */
export async function startPostern(files, { vars = {}, wrapper = "", entry = "", ...options } = {}) {
  const build = await inProject({ "postern.yaml": "rateLimit: off", ...files }, (dir) => buildProject(dir));
  if (!build.files) throw new Error(`The build failed: ${JSON.stringify(build.problems.all, null, 2)}`);
  if (entry) {
    const { modules } = bundle({ stdin: { contents: entry, loader: "ts", resolveDir: PACKAGE_DIR } });
    build.files = new Map([...modules, ...[...build.files].filter(([path]) => path.startsWith("catalog"))]);
  }

  const logs = [];
  const clients = [];
  const { url, miniflare } = await startRuntime({
    files: wrapper
      ? new Map(build.files).set("built.js", build.files.get("index.js")).set("index.js", wrapper)
      : build.files,
    vars: { POSTERN_KEY: OWNER_KEY, ...vars },
    onLog: (line) => logs.push(line),
    ...options,
  });
  return {
    url,
    logs,
    build,
    miniflare,
    /** A client of `server`, with the owner key unless `key` is given (null for none). Closed with the Worker. */
    async connect(server, clientOptions = {}) {
      const client = await connect(`${url}/${server}`, { key: OWNER_KEY, ...clientOptions });
      clients.push(client);
      return client;
    },
    /** One 2025-era POST. `body` is JSON text, or else is sent as JSON. */
    post: (server, body, headers = { authorization: `Bearer ${OWNER_KEY}` }, init = {}) =>
      fetch(`${url}/${server}/mcp`, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          accept: "application/json, text/event-stream",
          ...headers,
        },
        body: typeof body === "string" ? body : JSON.stringify(body),
        ...init,
      }),
    evict: (className, name, evictOptions = {}) =>
      miniflare.unsafeEvictDurableObject(WORKER_NAME, className, { name, ...evictOptions }),
    async close() {
      await Promise.all(clients.map((client) => client.close()));
      await miniflare.dispose();
    },
  };
}

export const callMessage = (name, input = {}, id = 1) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: input },
});

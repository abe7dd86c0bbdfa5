import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { startRuntime } from "../../../src/cli/workerd/runtime.ts";
import { buildProject } from "../../../src/compiler/build.ts";
import { PACKAGE_DIR } from "../../../src/compiler/package.ts";
import { OWNER_KEY } from "../../harness/project.ts";
import { CLIENT_INFO, type StartSide } from "./side.ts";

/** Only Gitea's document says how to authenticate. */
const AUTH = { gitea: [], jupyter: ["--auth", "bearer"], prefect: ["--auth", "basic"] };

/** The built Worker at its one URL, with the specs that `postern add --writes` writes. */
export const startPostern: StartSide = async (accesses, dir) => {
  const vars: Record<string, string> = { POSTERN_KEY: OWNER_KEY };
  for (const { name, baseUrl, document, scheme, token } of accesses) {
    writeFileSync(join(dir, `${name}.json`), document);
    const args = [
      "add",
      `${name}.json`,
      "--name",
      name,
      "--base-url",
      baseUrl,
      "--writes",
      "--yes",
      ...AUTH[name],
    ];
    const [username = "", password = ""] = scheme === "Basic" ? atob(token).split(":") : [];
    const values = password ? { USERNAME: username, PASSWORD: password } : { TOKEN: token };
    for (const [key, value] of Object.entries(values)) vars[`${name.toUpperCase()}_${key}`] = value;
    await promisify(execFile)(process.execPath, [join(PACKAGE_DIR, "bin/postern.js"), ...args], { cwd: dir });
  }
  const { files, problems } = await buildProject(dir);
  if (!files) throw new Error(`The build failed: ${JSON.stringify(problems.all, null, 2)}`);
  const { url, miniflare } = await startRuntime({ files, vars, onLog: () => {} });

  const client = new Client(CLIENT_INFO);
  const requestInit = { headers: { authorization: `Bearer ${OWNER_KEY}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }));
  return { client, stop: () => client.close().then(() => miniflare.dispose()) };
};

import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";

import { freePort, install, makeHome, startServer } from "./process.ts";

/** Starts a Jupyter Server whose files are in `root`, an empty folder. Its document needs the token. */
export async function startJupyter() {
  const bin = await install("jupyter", ["jupyter_server=2.21.1", "python=3.12"]);
  const [home, port] = [makeHome("jupyter"), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const root = join(home, "root");
  mkdirSync(root);
  const token = randomBytes(16).toString("hex");
  const args = [
    "--allow-root",
    "--no-browser",
    "--ip=127.0.0.1",
    `--port=${port}`,
    "--ServerApp.port_retries=0",
    `--ServerApp.root_dir=${root}`,
    "--ServerApp.terminals_enabled=False",
  ];
  const server = await startServer(join(bin, "jupyter-server"), args, {
    env: { HOME: home, PATH: bin, JUPYTER_TOKEN: token },
    home,
    apiUrl: `${url}/api`,
    authorization: `token ${token}`,
    readyPath: "/status",
  });
  return { ...server, url, documentUrl: `${url}/api/spec.yaml`, token, root };
}

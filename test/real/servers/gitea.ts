import { execFile } from "node:child_process";
import { chownSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

import { freePort, install, isRoot, makeHome, startServer } from "./process.ts";

const NOBODY = 65534;

/** Starts an empty Gitea. The first of `usernames` is its administrator, as whom `api` calls. */
export async function startGitea(usernames = ["lead"]) {
  const bin = await install("gitea", ["gitea=1.25.5"]);
  const [home, port] = [makeHome("gitea"), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  // Gitea refuses to run as root.
  const runUser = isRoot ? "nobody" : userInfo().username;
  const config = join(home, "app.ini");
  writeFileSync(
    config,
    `RUN_USER = ${runUser}
WORK_PATH = ${home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${join(home, "gitea.db")}
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`,
  );
  if (isRoot) for (const path of [home, config]) chownSync(path, NOBODY, NOBODY);

  const command = join(bin, "gitea");
  const flags = ["--work-path", home, "--config", config];
  const options = {
    cwd: home,
    env: { HOME: home, USER: runUser, PATH: `${bin}:/usr/bin:/bin` },
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
  };
  const gitea = async (...args: string[]) =>
    (await promisify(execFile)(command, [...flags, ...args], options)).stdout;

  await gitea("migrate");
  const users: Record<string, { password: string; token: string }> = {};
  for (const name of usernames) {
    const password = crypto.randomUUID();
    const output = await gitea(
      ..."admin user create --must-change-password=false --access-token".split(" "),
      `--username=${name}`,
      `--password=${password}`,
      `--email=${name}@example.test`,
      `--admin=${name === usernames[0]}`,
    );
    const token = /\b[0-9a-f]{40}\b/.exec(output)?.[0];
    if (!token) throw new Error(`Gitea made no token for ${name}: ${output}`);
    users[name] = { password, token };
  }

  const token = users[usernames[0] ?? ""]?.token ?? "";
  const server = await startServer(command, [...flags, "web"], {
    ...options,
    home,
    apiUrl: `${url}/api/v1`,
    authorization: `token ${token}`,
    readyPath: "/user",
  });
  return {
    ...server,
    url,
    documentUrl: `${url}/swagger.v1.json`,
    pageUrl: `${url}/api/swagger`,
    token,
    users,
  };
}

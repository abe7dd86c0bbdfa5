import { randomBytes } from "node:crypto";
import { join } from "node:path";

import { freePort, install, makeHome, startServer } from "./process.ts";

/** Starts an empty Prefect behind Basic authentication, which its document does not declare. */
export async function startPrefect() {
  // With Python pinned, the solver picks Prefect 1. Without greenlet, the server does not start.
  const bin = await install("prefect", ["prefect=3.6.23", "greenlet", "sqlalchemy<2.1"]);
  const [home, port] = [makeHome("prefect"), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const [username, password] = ["admin", randomBytes(12).toString("hex")];
  const args = `server start --host 127.0.0.1 --port ${port} --no-ui --no-services --analytics-off`;
  const server = await startServer(join(bin, "prefect"), args.split(" "), {
    env: {
      HOME: home,
      PATH: bin,
      PREFECT_HOME: home,
      PREFECT_SERVER_API_AUTH_STRING: `${username}:${password}`,
      DO_NOT_TRACK: "1",
      PREFECT_SERVER_ANALYTICS_ENABLED: "false",
      PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false",
    },
    home,
    apiUrl: `${url}/api`,
    authorization: `Basic ${btoa(`${username}:${password}`)}`,
    readyPath: "/ready",
  });
  return {
    ...server,
    url,
    documentUrl: `${url}/api/openapi.json`,
    pageUrl: `${url}/docs`,
    username,
    password,
  };
}
